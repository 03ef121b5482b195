# %% [markdown]
# # 31. Appendix: inside the exact solver
#
# Most models in this book pass their dual problem to one function, `solve_qp`. This appendix explains how it
# works. Read it if you want to write or change a solver, or before [chapter 19](19_speed.ipynb), which is
# about speed.
#
# The solver has three parts: a fast method that can fail
# ([`pivoting.py`](../lib/twinsphere/solvers/pivoting.py)), a slower one that always converges
# ([`smoothing.py`](../lib/twinsphere/solvers/smoothing.py)), and a way to split a large program into small
# ones ([`exact.py`](../lib/twinsphere/solvers/exact.py)).
#
# ## What you will learn
#
# - How block pivoting solves a quadratic program exactly, with a few linear systems.
# - Why it can cycle, and how the proximal point method prevents that.
# - How working sets reduce a large program to a sequence of small ones.
#
# You need: [chapter 2](02_duality.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np

import twinsphere as ts
from twinsphere.arrays import Matrix, Vector
from twinsphere.kernels import gaussian, scale_sigma
from twinsphere.plots.style import use_style
from twinsphere.solvers.exact import solve_from, solve_qp, solve_safely
from twinsphere.solvers.hessians import Dense
from twinsphere.solvers.problem import QP

use_style()

# %% [markdown]
# ## Block pivoting
#
# The quadratic program (QP) of eq. 2.12 minimises $J(\alpha) = \tfrac12 \alpha^\top H \alpha - q^\top \alpha$
# over the box $l_i \le \alpha_i \le u_i$, perhaps with an equality constraint on $\sum_i \alpha_i$. It has a
# Lagrange multiplier $\alpha_i$ for each training example, and its gradient is $g = H\alpha - q$. Figure 2.6
# showed that SOR and SMO can need very many steps to solve it. Yet in chapter 2 we solved a small case
# exactly, with one guess and two linear equations. We now turn that into a method.
#
# Guess for each multiplier whether it is at its lower bound, free, or at its upper bound. Let $\mathcal{F}$
# be the set of free multipliers, and $\mathcal{H}$ the set of those held at a bound. As subscripts, the sets
# select rows and columns. On $\mathcal{F}$, the KKT conditions (eq. 2.14) say that $g_i = \lambda$. Move the
# known terms to the right, and this is a linear system:
#
# $$
# H_{\mathcal{F}\mathcal{F}}\, \alpha_{\mathcal{F}} - \lambda e
# = q_{\mathcal{F}} - H_{\mathcal{F}\mathcal{H}}\, \alpha_{\mathcal{H}}. \tag{31.1}
# $$
#
# Here $e$ is a vector of ones. Without an equality constraint $\lambda$ is 0. With one, $\lambda$ is one more
# unknown and the constraint is one more equation.
#
# The solution can reveal a wrong guess in two ways. A free multiplier may be outside the box. Or a held one
# may violate eq. 2.14, so that moving it into the box would lower $J$. We call both kinds *misplaced*. *Block
# pivoting* corrects all the misplaced multipliers at once, and solves again. When none is left, eq. 2.14
# holds, and the solution is exact up to rounding error.
#
# > **Algorithm 31.1. Block pivoting**
# >
# > *Input:* the QP of eq. 2.12, and a first guess. *Output:* the optimal $\alpha$, or failure.
# >
# > 1. Repeat until no multiplier is misplaced:
# >     1. Solve eq. 31.1 for the free multipliers, and compute $g$.
# >     2. Hold each free multiplier that is outside the box at the bound that it crossed.
# >     3. Free each held multiplier that violates eq. 2.14.
# >     4. If the guess has changed to one that was tried before, stop with failure.
#
# ### A case by hand
#
# Take the three constraints of Figure 2.2, for which $q = (1; 1; 1)$, the box runs from 0 to 10, and
#
# $$
# H = \begin{pmatrix} 1 & -1 & 1 \\ -1 & 2 & 0 \\ 1 & 0 & 2 \end{pmatrix}.
# $$
#
# Guess that only $\alpha_1$ is free, and that the others are 0. Then eq. 31.1 gives $\alpha_1 = 1$, and
# $g = (0; -2; 0)$. The second multiplier is at its lower bound with a negative gradient, so we free it. The
# new system gives $\alpha = (3; 2; 0)$ and $g = (0; 0; 2)$. No multiplier is misplaced, so this is the
# optimum.

# %%
three_H = np.array([[1.0, -1, 1], [-1, 2, 0], [1, 0, 2]])
for size, expected in [(1, [0, -2, 0]), (2, [0, 0, 2])]:
    alpha = np.zeros(3)
    alpha[:size] = np.linalg.solve(three_H[:size, :size], np.ones(size))  # eq. 31.1
    assert np.allclose(three_H @ alpha - 1, expected)
assert np.allclose(alpha, [3, 2, 0])

# %% [markdown]
# ### In plain NumPy
#
# Here is Algorithm 31.1 for a program with no equality constraint. We try it on a random program with 100
# multipliers.


# %%
def plain_pivoting(H: Matrix, q: Vector, upper: float) -> tuple[Vector | None, list[str]]:
    """The optimum over the box from 0 to `upper`, if it is found, and the guesses made."""
    guess, tried = np.full(len(q), "L"), []  # L: lower bound, F: free, U: upper bound
    while "".join(guess) not in tried:
        tried.append("".join(guess))
        free, alpha = guess == "F", np.where(guess == "U", float(upper), 0.0)
        right_side = (q - H @ alpha)[free]
        alpha[free] = np.linalg.solve(H[np.ix_(free, free)], right_side)  # eq. 31.1
        g = H @ alpha - q
        to_free = ((guess == "L") & (g < 0)) | ((guess == "U") & (g > 0))
        guess = np.select([alpha < 0, alpha > upper, to_free], ["L", "U", "F"], guess)
        if "".join(guess) == tried[-1]:
            return alpha, tried
    return None, [*tried, "".join(guess)]  # a guess has been repeated


rows = np.random.default_rng(1).normal(size=(100, 150))
alpha, tried = plain_pivoting(rows @ rows.T, np.ones(100), 0.02)
random_qp = QP(Dense(rows @ rows.T), np.ones(100), np.zeros(100), np.full(100, 0.02))
assert np.allclose(alpha, solve_qp(random_qp).x)
print(f"100 multipliers, correct at guess {len(tried)}")

# %% [markdown]
# There are $3^{100}$ possible guesses, and a few were enough.
#
# ### Why it can cycle
#
# Nothing guarantees that a new guess is better than the last. Each correction would be sensible alone, but
# together they can change $\alpha$ too much. The method can then *cycle*: it returns to an earlier guess, and
# repeats the same guesses without end. Three multipliers between 0 and 1 are enough to show this. Each letter
# below is the guess for one multiplier: at the lower bound (`L`), free (`F`), or at the upper bound (`U`).

# %%
cycling_H = np.array([[2.0, 3, -4], [3, 5, -6], [-4, -6, 9]])
cycling_q = np.array([1.0, -2, 1])
assert np.linalg.eigvalsh(cycling_H).min() > 0  # the problem is strictly convex

alpha, tried = plain_pivoting(cycling_H, cycling_q, 1)
print(" → ".join(tried))
assert alpha is None

cycling = solve_qp(QP(Dense(cycling_H), cycling_q, np.zeros(3), np.ones(3)))
print("the library:", cycling.x.round(3))
assert np.allclose(cycling.x, [1, 0, 5 / 9])

# %% [markdown]
# The correct guess is `ULF`, and the method never reaches it. At `ULL` it needs only to free the third
# multiplier. But the first is misplaced too, so it frees both, and repeats an earlier guess.
#
# There is a second danger. The matrix $H_{\mathcal{F}\mathcal{F}}$ may be singular, or nearly so. That
# happens with duplicate examples, with more free multipliers than the feature space has dimensions, and with
# any wide Gaussian kernel (Figure 1.7). A step then goes far outside the box. The library's version differs
# from Algorithm 31.1 in three ways:
#
# - **It shortens, or *damps*, the step** while many multipliers are misplaced. To do so it adds a multiple of
#   the identity matrix to $H_{\mathcal{F}\mathcal{F}}$, so that a typical multiplier moves by about
#   $u_i - l_i$. It also limits how many are freed at once. The damping decreases with the number misplaced,
#   and the step that ends at the optimum has none.
# - **It detects failure by counting.** It stops pivoting when the number of misplaced multipliers has not
#   reached a new minimum for many steps.
# - **It may stop early.** If the tolerance is large (above $10^{-6}$) and many multipliers are free, it
#   measures the duality gap (eq. 2.16) at a nearby feasible point after each step. It returns that point as
#   soon as the gap meets the tolerance, even if the guess is not yet correct. That solution is within the
#   tolerance, but is not exact.
#
# ## The proximal point method
#
# When pivoting fails, the library uses a method that never increases $J$. Call the current point the
# *anchor*, $\bar\alpha$. Add a term that penalises the distance from it, with a weight $\mu > 0$, and solve
#
# $$
# \min_\alpha \; J(\alpha) + \tfrac{\mu}{2} \lVert \alpha - \bar\alpha \rVert^2 \tag{31.2}
# $$
#
# under the same constraints. Then move the anchor to the solution, reduce $\mu$, and repeat. This is the
# *proximal point method*, and the new term is the *proximal term*. The anchor itself is feasible and has a
# proximal term of zero. So the minimum of eq. 31.2 is at most $J(\bar\alpha)$, and $J$ never rises. And if
# the solution *is* the anchor, the gradient of the proximal term is zero, so eq. 2.14 holds for $J$ itself.
#
# Why is eq. 31.2 easier than the original program? First, its Hessian is $H + \mu I$, where $I$ is the
# identity matrix, and that is never singular. Second, it is the dual of a problem in $w$, as eq. 2.12 is, and
# that primal problem is *smooth*: its gradient is continuous. As in eq. 2.11, write
# $t_i = q_i + \lambda - z_i^\top w$ for the violation of constraint $i$. In the original primal its cost is
# the largest value of $\alpha_i t_i$ over the box, which has a corner at $t_i = 0$. Now the cost is the
# largest value of $\alpha_i t_i - \tfrac{\mu}{2}(\alpha_i - \bar\alpha_i)^2$. That is a parabola in
# $\alpha_i$, whose derivative $t_i - \mu(\alpha_i - \bar\alpha_i)$ is zero at $\bar\alpha_i + t_i/\mu$. So
# its best point in the box is
#
# $$
# \alpha_i = \operatorname{clip}\bigl(\bar\alpha_i + t_i/\mu\bigr). \tag{31.3}
# $$
#
# As in eq. 2.18, $\operatorname{clip}$ moves a number to the nearest point of $[l_i, u_i]$. The multiplier no
# longer jumps from one bound to the other. It changes continuously with $t_i$, and since it is the slope of
# the cost, the corner is rounded. This is why the library calls the method *smoothing*.

# %% tags=["hide-input"]
# alt: On the left, the cost of a violation has a sharp corner, which the proximal term rounds. On the
#   right, the multiplier is a step from 0 to 1, which the proximal term turns into a ramp.
violation = np.linspace(-1, 1, 401)
fig, (left, right) = plt.subplots(1, 2, figsize=(6.2, 2.9))
for mu, dash, name in [(1e-9, "-", "μ = 0"), (0.5, "--", "μ = 0.5"), (1.5, ":", "μ = 1.5")]:
    multiplier = np.clip(0.5 + violation / mu, 0, 1)
    left.plot(violation, multiplier * violation - mu / 2 * (multiplier - 0.5) ** 2, dash, label=name)
    right.plot(violation, multiplier, dash)
left.set(xlabel="violation $t_i$", ylabel="cost in the primal")
right.set(xlabel="violation $t_i$", ylabel="$\\alpha_i$ (anchor at 0.5)")
fig.legend(loc="outside upper center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# **Figure 31.1.** The cost of a violation (left) and its slope, the multiplier of eq. 31.3 (right), for a box
# from 0 to 1. The larger $\mu$ is, the wider the range over which the corner is rounded.
#
# A smooth convex function can be minimised by *Newton's method*: approximate it by a quadratic function at
# the current point, and move towards the minimum of that. Here this means solving eq. 31.1, with the proximal
# term added, for the multipliers that eq. 31.3 does not clip. So it is pivoting again, with one difference.
# We now have a function that must decrease, and can shorten any step that would not lower it. This is a *line
# search*. A method that lowers a function at every step cannot cycle.
#
# > **Algorithm 31.2. The proximal point method**
# >
# > *Input:* the QP, a feasible $\alpha$, and a tolerance. *Output:* a better $\alpha$.
# >
# > 1. Repeat until the gap (eq. 2.16) is below the tolerance:
# >     1. Set the anchor $\bar\alpha$ to $\alpha$.
# >     2. Minimise the smooth primal of eq. 31.2, by Newton's method with a line search.
# >     3. Compute $\alpha$ by eq. 31.3, and reduce $\mu$.
# > 2. If the tolerance is small, try Algorithm 31.1 from this $\alpha$, to reach the optimum exactly.
#
# We can follow this algorithm on the program that made pivoting cycle. With three multipliers, sweeps of
# eq. 2.18 can replace Newton's method. Expanding eq. 31.2 shows that it is eq. 2.12 with $H + \mu I$ in place
# of $H$ and $q + \mu\bar\alpha$ in place of $q$.

# %%
alpha, objectives = np.zeros(3), [0.0]
for mu in 4.0 ** -np.arange(-1, 4):
    shifted_H, shifted_q = cycling_H + mu * np.eye(3), cycling_q + mu * alpha  # eq. 31.2
    for i in [0, 1, 2] * 200:
        alpha[i] = np.clip(alpha[i] - (shifted_H[i] @ alpha - shifted_q[i]) / shifted_H[i, i], 0, 1)
    objectives.append(alpha @ cycling_H @ alpha / 2 - cycling_q @ alpha)
    print(f"μ = {mu:6.4f}: J = {objectives[-1]:.4f}, α = {alpha.round(3)}")
assert (np.diff(objectives) <= 1e-12).all() and np.allclose(alpha, cycling.x, atol=1e-4)

# %% [markdown]
# ## Working sets
#
# The time to solve a linear system grows with the cube of its size, which is too slow for many thousands of
# multipliers. Fortunately most of them end at a bound. So choose a *working set* $\mathcal{W}$: the free
# multipliers, and some of the held ones that violate eq. 2.14. Keep the others, $\mathcal{H}$, fixed. The
# terms of $J$ that involve $\alpha_{\mathcal{W}}$ are
#
# $$
# \begin{aligned}
# & \tfrac12 \alpha_{\mathcal{W}}^\top H_{\mathcal{W}\mathcal{W}}\, \alpha_{\mathcal{W}} \\
# & \quad {} - (q_{\mathcal{W}} - H_{\mathcal{W}\mathcal{H}}\, \alpha_{\mathcal{H}})^\top
# \alpha_{\mathcal{W}}.
# \end{aligned}
# \tag{31.4}
# $$
#
# This is eq. 2.12 again, only smaller. If there is an equality constraint, the sum over the working set keeps
# its present value. We solve it, choose a new working set, and repeat. Every repetition lowers $J$. Such a
# method is also called a *decomposition method*. SOR and SMO are the extreme cases, with working sets of one
# and of two multipliers.
#
# > **Algorithm 31.3. Solving by working sets**
# >
# > *Input:* the QP, a feasible $\alpha$, and a tolerance. *Output:* the solution $\alpha$.
# >
# > 1. Repeat until the gap of the *whole* program is below the tolerance:
# >     1. Choose a working set $\mathcal{W}$.
# >     2. Minimise eq. 31.4 by Algorithm 31.1, or by Algorithm 31.2 if that fails.
# >     3. Update the gradient, using only the columns of $H$ in $\mathcal{W}$.
#
# The library's working set takes the multipliers that violate eq. 2.14 the most, and a random sample of the
# others. The sample is there because the examples with the largest violations are often similar to each
# other. It solves the early working sets only to a large tolerance. You can build a simple version in
# exercise 3.
#
# ## The three parts together
#
# The library chooses among the three algorithms as follows. `system` holds the linear system of eq. 31.1, and
# is `None` if the program is too large to treat as a whole. `pivot` is Algorithm 31.1, and returns `None` on
# failure. `solve_safely` is Algorithm 31.2, and `solve_by_working_sets` is Algorithm 31.3. The first test is
# a special case: a `MatrixFree` Hessian can only be multiplied by vectors, so the library goes directly to
# the proximal point method, `smooth`.

# %%
ts.show_source(solve_from, solve_safely)

# %% [markdown]
# ## Limits
#
# - **Very many free multipliers are slow.** The linear system has a row for each. A narrow Gaussian kernel
#   with a large $C$ can make nearly all of them free.
# - **Rounding limits the accuracy.** With huge bounds and a nearly singular $H$, a tiny gap may be
#   impossible. Every loop in the solver has a limit, so it always ends. Read `converged` and `gap` in its
#   result.

# %% [markdown]
# ## Try it
#
# Can the proximal term alone stop pivoting from cycling? This cell applies Algorithm 31.1 to eq. 31.2, for
# the program that made it cycle. After each solution it moves the anchor. The optimum is $(1; 0; 5/9)$.
# Change the settings at the top, and run the cell again.

# %%
mu = 1.0  # the weight of the proximal term
repetitions = 4

point = np.zeros(3)
for _ in range(repetitions):
    point, guesses = plain_pivoting(cycling_H + mu * np.eye(3), cycling_q + mu * point, 1)
    print(" → ".join(guesses), "cycles" if point is None else point.round(4))
    if point is None:
        break

# %% [markdown]
# 1. Set `mu` to 0.1. Pivoting cycles, exactly as it does with no proximal term. That is why Algorithm 31.2
#    also needs a line search.
# 2. Set `mu` to 10. Pivoting succeeds, but each solution stays near its anchor, and four repetitions end far
#    from the optimum.
# 3. Keep that `mu`, and raise `repetitions` to 40. The method reaches the optimum, but slowly (exercise 2).
#    That is why the library reduces $\mu$.

# %% [markdown]
# ## Summary
#
# - If we know which multipliers are free, one linear system gives the optimum. Block pivoting searches for
#   that set. It is fast, but it can cycle.
# - The proximal point method makes the primal smooth, so that Newton's method with a line search converges.
# - Working sets keep the linear systems small. The duality gap of the whole program says when to stop.
#
# The linear system for the free multipliers (eq. 31.1):
#
# $$
# H_{\mathcal{F}\mathcal{F}}\, \alpha_{\mathcal{F}} - \lambda e
# = q_{\mathcal{F}} - H_{\mathcal{F}\mathcal{H}}\, \alpha_{\mathcal{H}}.
# $$
#
# One step of the proximal point method (eq. 31.2):
#
# $$
# \min_\alpha \; J(\alpha) + \tfrac{\mu}{2} \lVert \alpha - \bar\alpha \rVert^2.
# $$

# %% [markdown]
# ## Quick questions
#
# **Question 1.** There is no equality constraint. A multiplier is held at its upper bound, and its gradient
# is positive. Is it misplaced?
#
# <details>
# <summary>Answer</summary>
#
# Yes. Lowering it would lower $J$, so pivoting frees it.
#
# </details>

# %% [markdown]
# **Question 2.** Why is $H + \mu I$ never singular?
#
# <details>
# <summary>Answer</summary>
#
# $H$ is positive semi-definite, so every eigenvalue of $H + \mu I$ is at least $\mu$, which is positive.
#
# </details>

# %% [markdown]
# **Question 3.** A working set has been solved exactly. Is the whole program solved?
#
# <details>
# <summary>Answer</summary>
#
# Not necessarily. The step changes the gradient of the other multipliers too, and some of them may now
# violate eq. 2.14.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** For the program that made pivoting cycle, solve eq. 31.1 by hand with the guess `ULF`, and
# check the KKT conditions.
#
# <details>
# <summary>Solution</summary>
#
# With $\alpha_1 = 1$ and $\alpha_2 = 0$, the system is $9\alpha_3 = 1 + 4$, so $\alpha_3 = 5/9$, inside the
# box. Then $g_1 = -11/9$ is negative at an upper bound, and $g_2 = 5/3$ is positive at a lower bound, as
# eq. 2.14 requires.
#
# </details>

# %% tags=["solution"]
# Solution 1
assert np.allclose(cycling_H @ [1, 0, 5 / 9] - cycling_q, [-11 / 9, 5 / 3, 0])

# %% [markdown]
# **Exercise 2.** Apply the proximal point method to $J(\alpha) = \tfrac12 h \alpha^2 - q\alpha$, for a single
# number $\alpha$ with no bounds and $h > 0$. By what factor does one step reduce the distance from the
# optimum?
#
# <details>
# <summary>Solution</summary>
#
# The derivative of eq. 31.2 is zero at $\alpha = (q + \mu\bar\alpha)/(h + \mu)$. Subtract the optimum, $q/h$,
# to get $(\bar\alpha - q/h)\,\mu/(h + \mu)$. The factor is $\mu/(h + \mu)$. A small $\mu$ gives fast
# convergence, and a large one gives an easier step. That is why $\mu$ starts large and is reduced.
#
# </details>

# %% tags=["solution"]
# Solution 2
h, target, anchor = 2.0, 6.0, 1.0
for mu in (0.1, 1.0, 10.0):
    step = QP(Dense(np.array([[h + mu]])), np.array([target + mu * anchor]), np.zeros(1), np.full(1, 100.0))
    assert np.isclose((solve_qp(step).x[0] - target / h) / (anchor - target / h), mu / (h + mu))

# %% [markdown]
# **Exercise 3.** Solve the program of chapter 2's experiment on Ripley's data, with $C = 1$, by working sets
# of 40. Choose the free multipliers and those with the largest terms in eq. 2.15, and use `solve_qp` for each
# small program.
#
# <details>
# <summary>Solution</summary>
#
# The terms of eq. 2.15 say how much each multiplier contributes to the gap, and their sum tells us when to
# stop. The small program is eq. 31.4.
#
# </details>

# %% tags=["solution"]
# Solution 3
ripley = ts.load_dataset("ripley")
X, y = ripley.X[:250], np.where(ripley.y[:250] == ripley.y.max(), 1.0, -1.0)
H = np.outer(y, y) * (gaussian(X, X, scale_sigma(X)) + 1)
q = np.ones(250)
alpha = np.zeros(250)
for _ in range(200):
    g = H @ alpha - q
    terms = g * np.where(g > 0, alpha, alpha - 1)
    if terms.sum() < 1e-6:
        break
    terms[(alpha > 0) & (alpha < 1)] = np.inf
    chosen = np.argsort(-terms)[:40]
    alpha[chosen] = 0  # so that H @ alpha holds only the others
    small = QP(Dense(H[np.ix_(chosen, chosen)]), (q - H @ alpha)[chosen], np.zeros(40), np.ones(40))
    alpha[chosen] = solve_qp(small).x
whole = QP(Dense(H), q, np.zeros(250), np.ones(250))
assert np.isclose(whole.objective(alpha), solve_qp(whole).objective)
print(f"dual {-whole.objective(alpha):.4f}")

# %% [markdown]
# ## References
#
# - [Boyd and Vandenberghe (2004)](references.md#boyd-2004) explain Newton's method and line searches in their
#   chapter 9.
# - [Fan, Chen and Lin (2005)](references.md#fan-2005) study the choice of a working set, and
#   [Chang and Lin (2011)](references.md#chang-2011) describe the decomposition method of LIBSVM.
