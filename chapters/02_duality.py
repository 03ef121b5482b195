# %% [markdown]
# # 2. Duality and quadratic programs
#
# Nearly every model in this book is derived in the same way. We state what we want, as a function to minimise
# under constraints. We replace that problem by another, its *dual*, in which the data appear only through
# inner products. Then we pass the dual to a solver.
#
# This chapter explains duality from the beginning, and then derives two simple solvers. Later chapters need
# the first half, up to and including "A case by hand". You can skip the solvers on a first reading. The code
# is in [`problem.py`](../lib/twinsphere/solvers/problem.py), [`sor.py`](../lib/twinsphere/solvers/sor.py) and
# [`smo.py`](../lib/twinsphere/solvers/smo.py). The library's main solver has an
# [appendix](31_inside_the_solver.ipynb) of its own.
#
# ## What you will learn
#
# - How to derive a dual problem from the Lagrangian, in three steps.
# - What weak and strong duality say, and how Slater's condition guarantees strong duality.
# - How the KKT conditions and the duality gap prove that a solution is optimal.
# - How SOR and SMO solve the quadratic program that the book's models share.
#
# You need: [chapter 1](01_kernels.ipynb), and the gradient of a function of several variables.

# %%
import matplotlib.pyplot as plt
import numpy as np

import twinsphere as ts
from twinsphere import plots
from twinsphere.arrays import Matrix, Vector
from twinsphere.kernels import gaussian, scale_sigma
from twinsphere.plots.style import COLOURS, GREY, MARKERS, use_style
from twinsphere.solvers.exact import solve_qp
from twinsphere.solvers.hessians import Dense
from twinsphere.solvers.problem import QP, certify
from twinsphere.solvers.smo import _best_pair, _transfer, smo
from twinsphere.solvers.sor import _sweep, sor

use_style()

# %% [markdown]
# ## When averaging is not enough
#
# As in [chapter 1](01_kernels.ipynb), we have $m$ training examples $x_i$, the rows of a matrix $X$, with
# labels $y_i = \pm 1$. We classify a point $x$ by the sign of $w^\top x$, so for now the decision boundary is
# a hyperplane ("plane" for short) through the origin. In chapter 1, $w$ was the difference of the two class
# means. Here are two classes that are linearly separable, but for which the means give the wrong line.

# %%
labels = np.repeat([-1.0, 1.0], 30)
cloud = np.random.default_rng(0).uniform(-1, 1, size=(60, 2)) * [3, 0.3]
cloud += labels[:, None] * [1.2, 0.7]

by_means = cloud[labels > 0].mean(axis=0) - cloud[labels < 0].mean(axis=0)
print(f"{np.sum(labels * (cloud @ by_means) <= 0)} of 60 training examples are misclassified")
assert (labels * cloud[:, 1] > 0).all()  # yet w = (0; 1) classifies them all correctly

# %% tags=["hide-input"]
# alt: Two long, flat clouds of points, one above the other and shifted sideways. The boundary given by the
#   means runs steeply through both, although a horizontal line would separate them.
fig, ax = plt.subplots(figsize=(6.0, 2.8))
for c, sign in enumerate([-1, 1]):
    ax.plot(*cloud[labels == sign].T, MARKERS[c], color=COLOURS[c])
ax.axline((0, 0), (-by_means[1], by_means[0]), color="black", label="from the means")
ax.axhline(0, color=GREY, ls="--", label="a separating line")
ax.set(xlabel="feature 1", ylabel="feature 2", ylim=(-1.6, 1.6), aspect="equal")
fig.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# **Figure 2.1.** Two linearly separable classes. The boundary from the class means (solid) cuts through both,
# although a horizontal line (dashed) separates them.
#
# We never required the examples to be classified correctly, so let us require it. Write $z_i = y_i x_i$.
# Example $i$ is on the correct side if $z_i^\top w$ is positive. We demand a little more: that $z_i^\top w$
# be at least some *target* $q_i$, which you may think of as 1. Among all the $w$ that achieve this we take
# the shortest. ([Chapter 3](03_soft_margin.ipynb) explains why a short $w$ is good.)
#
# $$
# \begin{aligned}
# \min_w \quad & \tfrac12 \lVert w \rVert^2 \\
# \text{subject to} \quad & z_i^\top w \ge q_i \;\text{ for every } i.
# \end{aligned}
# \tag{2.1}
# $$
#
# The function to be minimised is the *objective*, and the inequalities are the *constraints*. A point that
# satisfies them all is *feasible*. The best feasible point is the *optimum*, and we mark it with a star,
# $w^\star$. A problem with a quadratic objective and linear constraints is a *quadratic program*, or QP.
#
# There are two difficulties. The usual method, to set the derivative to zero, gives $w = 0$, which is not
# feasible. And if the examples are images in a feature space, $w$ may have infinitely many entries. One idea
# removes both difficulties.
#
# ## The idea: constraints as forces
#
# Take three examples with two features, and let all the targets equal 1:
#
# $$
# z_1 = (1; 0), \quad z_2 = (-1; 1), \quad z_3 = (1; 1).
# $$
#
# Figure 2.2 shows the space of all possible $w$. Each constraint allows one side of a line, and $z_i$ points
# from that line into the allowed side. Imagine that the lines are walls, and that $w$ is a ball which a
# spring pulls towards the origin. The ball slides along the walls until it can get no closer.

# %% tags=["hide-input"]
# alt: The space of w, with circles of equal objective around the origin and three constraints. The feasible
#   region is a wedge whose tip is the optimum. There the pull towards the origin is balanced by the forces
#   of constraints 1 and 2. Constraint 3 is not active.
fig, ax = plt.subplots(figsize=(5.6, 4.6))
for radius in (0.75, 1.5, 5**0.5, 3):
    ax.add_patch(plt.Circle((0, 0), radius, fill=False, color="#CCCCCC", lw=0.8))
ax.fill([1, 1, 4], [5, 2, 5], color=COLOURS[2], alpha=0.2, lw=0)
for through, to in [((1, 0), (1, 1)), ((0, 1), (1, 2)), ((0, 1), (1, 0))]:
    ax.axline(through, to, color=GREY, lw=1.3)
for force, colour in [((3, 0), COLOURS[0]), ((-2, 2), COLOURS[0]), ((-1, -2), COLOURS[1])]:
    ax.quiver(1, 2, *force, color=colour, angles="xy", scale_units="xy", scale=1, zorder=3)
ax.plot([0, 1], [0, 2], "ko", zorder=4)
notes = {
    "feasible": (1.35, 3.9),
    "optimum": (1.12, 1.62),
    "force $3z_1$": (3.0, 2.2),
    "force $2z_2$": (-1.4, 4.15),
    "pull": (0.3, 0.1),
    "constraint 1": (-0.35, 4.45),
    "constraint 2": (2.75, 3.45),
    "constraint 3": (1.85, -0.6),
}
for text, place in notes.items():
    ax.text(*place, text)
ax.set(xlim=(-1.8, 4.3), ylim=(-0.8, 4.7), xlabel="$w_1$", ylabel="$w_2$", aspect="equal")
plt.show()

# %% [markdown]
# **Figure 2.2.** Three constraints, their feasible region (green), and circles on which the objective is
# constant. At the optimum, the forces of constraints 1 and 2 balance the pull towards the origin.
#
# The ball stops at $w^\star = (1; 2)$. The spring still pulls, with the force $-w^\star$, which is minus the
# gradient of the objective. So the walls must be pushing back. A constraint that holds with equality, like a
# wall that the ball touches, is called *active*. The picture suggests three facts:
#
# 1. Each constraint applies a force $\alpha_i z_i$, perpendicular to its line, of some strength $\alpha_i$.
#    At the optimum the forces balance: $w^\star = \sum_i \alpha_i z_i$.
# 2. A constraint can push but cannot pull: $\alpha_i \ge 0$.
# 3. A constraint that is not active applies no force: $\alpha_i = 0$.
#
# Here $(1; 2) = 3z_1 + 2z_2$, so the strengths are 3, 2 and 0. They are called *Lagrange multipliers*. If we
# knew them we would know $w^\star$, and there are only $m$ of them, however many entries $w$ has. So we shall
# look for the multipliers instead of $w$.
#
# ## The Lagrangian and the dual
#
# Let us turn the picture into a method, for a problem general enough to cover the whole book. Gather all the
# unknowns in $w$. Call the objective $F$, and write each constraint as $h_i(w) \ge 0$. This is the *primal*
# problem:
#
# $$
# \min_w F(w) \quad \text{subject to} \quad h_i(w) \ge 0. \tag{2.2}
# $$
#
# Now remove the constraints, and put a term for each into the objective. The term of constraint $i$ is
# $-\alpha_i h_i(w)$, with a multiplier $\alpha_i \ge 0$. It raises the objective if the constraint is
# violated, and lowers it if $h_i(w)$ is positive. The result is the *Lagrangian*:
#
# $$
# \mathcal{L}(w, \alpha) = F(w) - \sum_i \alpha_i\, h_i(w). \tag{2.3}
# $$
#
# For fixed multipliers, minimising the Lagrangian is a problem with no constraints, which calculus can solve.
# The minimum, which may be $-\infty$, depends on the multipliers, and is called the *dual function*:
#
# $$
# \operatorname{dual}(\alpha) = \min_w \mathcal{L}(w, \alpha). \tag{2.4}
# $$
#
# Take any multipliers $\alpha \ge 0$ and any feasible $w$. A minimum is no larger than any one value. And
# each $\alpha_i h_i(w)$ is a product of two numbers that are not negative. So
#
# $$
# \operatorname{dual}(\alpha) \le \mathcal{L}(w, \alpha) \le F(w). \tag{2.5}
# $$
#
# This is *weak duality*: no dual value exceeds any primal value. Each choice of multipliers gives a lower
# bound on the optimal value. The *dual problem* is to find the best such bound, by maximising
# $\operatorname{dual}(\alpha)$ over $\alpha \ge 0$. The difference $F(w) - \operatorname{dual}(\alpha)$ is
# the *duality gap* of the pair $w$, $\alpha$.
#
# Here is the smallest example: minimise $w^2/2$ for a single number $w \ge 1$. The Lagrangian
# $w^2/2 - \alpha(w - 1)$ is least at $w = \alpha$, where its value is $\alpha - \alpha^2/2$.

# %% tags=["hide-input"]
# alt: On the left, the Lagrangian for three values of the multiplier, each with its minimum marked. On the
#   right, those minima as a function of the multiplier form an arch that just touches the primal optimum of
#   one half where the multiplier is 1.
fig, (left, right) = plt.subplots(1, 2, figsize=(6.2, 3.3), sharey=True)
span = np.linspace(-0.1, 2.1, 100)
left.axvspan(1, 2.1, color=COLOURS[2], alpha=0.15, lw=0, label="feasible")
right.plot(span[span >= 0], (span - span**2 / 2)[span >= 0], color=GREY)
for multiplier, colour, dash in [(0, "black", "-"), (0.4, COLOURS[0], "--"), (1, COLOURS[1], "-.")]:
    left.plot(span, span**2 / 2 - multiplier * (span - 1), dash, color=colour, label=f"α = {multiplier}")
    for ax in (left, right):
        ax.plot(multiplier, multiplier - multiplier**2 / 2, "o", color=colour)
right.axhline(0.5, color="black", ls=":", lw=1)
right.text(0.35, 0.56, "primal optimum")
left.set(xlabel="$w$", ylabel="value", title="the Lagrangian", ylim=(-0.1, 1.2))
right.set(xlabel="multiplier α", title="its minimum, the dual")
fig.legend(loc="outside upper center", ncols=4, frameon=False)
plt.show()

# %% [markdown]
# **Figure 2.3.** The Lagrangian for three values of the multiplier, with each minimum marked (left). These
# minima form the dual function (right), whose maximum equals the primal optimum.
#
# When the multiplier is too small, the minimum of the Lagrangian violates the constraint. At $\alpha = 1$ it
# is the constrained optimum itself, and the dual value equals the primal value, $\tfrac12$.
#
# ### The KKT conditions
#
# When is the duality gap zero? Both inequalities in eq. 2.5 must be equalities. The first is an equality if
# $w$ minimises the Lagrangian, and then the gradient of the Lagrangian is zero. The second is an equality if
# every product $\alpha_i h_i(w)$ is zero. Add our two assumptions, that $w$ is feasible and that
# $\alpha \ge 0$, and we have the *Karush–Kuhn–Tucker* (KKT) conditions:
#
# $$
# \begin{aligned}
# \nabla F(w) &= \textstyle\sum_i \alpha_i \nabla h_i(w), \\
# h_i(w) &\ge 0, \qquad \alpha_i \ge 0, \\
# \alpha_i\, h_i(w) &= 0.
# \end{aligned}
# \tag{2.6}
# $$
#
# The sign $\nabla$ means the gradient, the vector of derivatives with respect to the entries of $w$. The
# first line is called *stationarity*, the second *primal and dual feasibility*, and the third *complementary
# slackness*. They contain the three facts that we read from Figure 2.2.
#
# A zero gradient does not always mean a minimum. It does if the function is *convex*: the straight line
# between any two points of its graph never lies below the graph. The problem of eq. 2.2 is a *convex problem*
# if $F$ and every $-h_i$ are convex. If $h_i$ is linear, $-h_i$ is always convex. The Lagrangian is then
# convex in $w$, as a sum of convex functions with weights that are not negative. So any pair $w$, $\alpha$
# that satisfies eq. 2.6 has a zero gap, and by eq. 2.5 neither can be improved. **For a convex problem, the
# KKT conditions are sufficient for an optimum.**
#
# An *equality constraint* $h(w) = 0$ is the two inequalities $h \ge 0$ and $-h \ge 0$. (In a convex problem,
# $h$ must therefore be linear.) Their terms in eq. 2.3 merge into one, $-\lambda h(w)$, where $\lambda$ is
# the difference of the two multipliers. So **the multiplier of an equality constraint may have either sign**,
# and nothing else changes.
#
# ### Strong duality and Slater's condition
#
# *Strong duality* holds if the optimal values of the primal and the dual problem are equal, so that the
# duality gap at the optimum is zero:
#
# $$
# \max_{\alpha \ge 0} \; \operatorname{dual}(\alpha) = F(w^\star).
# $$
#
# Weak duality always holds, but strong duality can fail, even for a convex problem. The usual guarantee is
# this theorem, which [Boyd and Vandenberghe (2004)](references.md#boyd-2004) prove in their chapter 5.
#
# **Slater's condition.** Suppose that a convex problem has a finite optimal value, and that some feasible
# point satisfies every *non-linear* constraint strictly, with $h_i(w) > 0$. (Such a point is *strictly
# feasible*.) Then strong duality holds, and the dual function reaches its maximum at some multipliers.
#
# Those multipliers and any primal optimum have a zero gap, so they satisfy eq. 2.6. **Under Slater's
# condition, the KKT conditions are necessary as well as sufficient.**
#
# A QP has no non-linear constraint, so any feasible point is enough: strong duality holds for every convex QP
# that has an optimum. Below we prove this directly for the QPs that we need. The spheres of
# [chapter 5](05_hyperspheres.ipynb) have quadratic constraints, and there we must find a strictly feasible
# point.
#
# ### The dual of our problem
#
# A dual is derived in three steps, which you will meet in most chapters. First write the Lagrangian. For
# eq. 2.1 it is
#
# $$
# \mathcal{L} = \tfrac12 \lVert w \rVert^2 - \sum_i \alpha_i \bigl(z_i^\top w - q_i\bigr). \tag{2.7}
# $$
#
# Second, set its gradient to zero. The gradient of $\tfrac12 \lVert w \rVert^2$ is $w$, and that of
# $z_i^\top w$ is $z_i$. So
#
# $$
# w = \sum_i \alpha_i z_i. \tag{2.8}
# $$
#
# Third, substitute this into the Lagrangian. The term $\sum_i \alpha_i z_i^\top w$ is now $w^\top w$, which
# leaves $q^\top \alpha - \tfrac12 \lVert w \rVert^2$, where $q$ is the vector of the targets. By eq. 1.8 the
# squared length is $\alpha^\top H \alpha$, where $H$ is the Gram matrix of the $z_i$:
#
# $$
# \begin{aligned}
# \operatorname{dual}(\alpha) &= q^\top \alpha - \tfrac12 \alpha^\top H \alpha, \\
# H_{ij} &= z_i^\top z_j.
# \end{aligned}
# \tag{2.9}
# $$
#
# Both difficulties are gone. The only constraints left are $\alpha_i \ge 0$, which are very simple. And the
# examples appear only in inner products, so a kernel can take their place.
#
# ## One program for the whole book
#
# Two small additions give the form that our models share.
#
# **Upper bounds on the multipliers.** If the classes overlap, no $w$ is feasible, and the multipliers grow
# without limit (exercise 2). So we make the constraints *soft*: example $i$ may violate its constraint, at a
# fixed cost of $u_i$ per unit. The primal then has no constraints:
#
# $$
# \min_w \; \tfrac12 \lVert w \rVert^2 + \sum_i u_i \max\bigl(0,\, q_i - z_i^\top w\bigr). \tag{2.10}
# $$
#
# For any number $t$, the largest value of $\alpha_i t$ over $0 \le \alpha_i \le u_i$ is $u_i \max(0, t)$:
# take $\alpha_i = u_i$ if $t$ is positive, and $\alpha_i = 0$ if not. So the objective of eq. 2.10 is the
# largest value that the Lagrangian of eq. 2.7 takes over those $\alpha$. Weak duality holds as before, with
# the same dual function. The only change in the dual is that $\alpha_i$ cannot exceed $u_i$.
#
# **An equality constraint.** Most models have one more unknown, which shifts all the constraints together.
# Call it $\lambda$, and add it to every target. Also subtract $\lambda T$ from the objective, for some given
# number $T$. (Chapter 3 shows that the offset of a hyperplane is such an unknown, with $T = 0$.) The
# Lagrangian becomes
#
# $$
# \begin{aligned}
# \mathcal{L} &= \tfrac12 \lVert w \rVert^2 - \lambda T \\
# &\quad {} + \sum_i \alpha_i \bigl(q_i + \lambda - z_i^\top w\bigr).
# \end{aligned}
# \tag{2.11}
# $$
#
# As a function of $\lambda$ this is a straight line, with the slope $\sum_i \alpha_i - T$. Its minimum is
# $-\infty$, a useless lower bound, unless that slope is zero. So the dual has the equality constraint that
# the multipliers add up to $T$. Then $\lambda$ disappears, and we have eq. 2.9 again.
#
# Solvers minimise by convention, so we change the sign of the dual function, and call the result $J$. We also
# allow any lower bound $l_i$ in place of 0. The argument is the same: a violation $t$ costs the largest value
# of $\alpha_i t$ between the two bounds. Here is the program:
#
# $$
# \boxed{
# \begin{aligned}
# \min_\alpha \quad & J(\alpha) = \tfrac12 \alpha^\top H \alpha - q^\top \alpha \\
# \text{subject to} \quad & l_i \le \alpha_i \le u_i, \\
# \text{and perhaps} \quad & \textstyle\sum_i \alpha_i = T.
# \end{aligned}
# }
# \tag{2.12}
# $$
#
# The bounds are called *box constraints*, and the set that they allow is the *box*. The matrix $H$ holds the
# second derivatives of $J$, and is called its *Hessian*. It is positive semi-definite (eq. 1.11), so $J$ is
# convex. A few models split the multipliers into two groups, with an equality constraint on the sum of each.
# Everything below then applies to each group, with its own $\lambda$.
#
# ### What the optimum looks like
#
# The gradient of $J$ is
#
# $$
# g = H\alpha - q. \tag{2.13}
# $$
#
# It has a meaning. By eq. 2.8, $g_i = z_i^\top w - q_i$, the amount by which example $i$ exceeds its target.
#
# Suppose first that there is no equality constraint. If $g_i$ is positive, lowering $\alpha_i$ lowers $J$. At
# a minimum that must be impossible, so $\alpha_i$ is at its lower bound. Likewise, if $g_i$ is negative,
# $\alpha_i$ is at its upper bound.
#
# With the equality constraint, one multiplier can fall only if another rises. Moving a small amount from
# $\alpha_i$ to $\alpha_j$ changes $J$ at the rate $g_j - g_i$. So at a minimum, no multiplier that can fall
# has a larger gradient than one that can rise. Some number $\lambda$ is therefore at least the gradient of
# every multiplier that can fall, and at most that of every multiplier that can rise. Taking $\lambda = 0$
# when there is no equality constraint, both cases read
#
# $$
# \begin{aligned}
# g_i > \lambda \;&\Rightarrow\; \alpha_i = l_i, \\
# g_i < \lambda \;&\Rightarrow\; \alpha_i = u_i, \\
# l_i < \alpha_i < u_i \;&\Rightarrow\; g_i = \lambda.
# \end{aligned}
# \tag{2.14}
# $$
#
# These are the KKT conditions of eq. 2.12, and $\lambda$ is the Lagrange multiplier of its equality
# constraint. An $\alpha_i$ strictly between its bounds is called *free*. In the primal, the three lines
# describe a constraint that is not active, one that is violated, and one that is active. The next section
# shows that this $\lambda$ is also the optimal value of the primal's $\lambda$, which is how a model recovers
# its offset.
#
# ### The duality gap
#
# A solver returns a feasible $\alpha$. How good is it? Build $w$ from it by eq. 2.8, choose a $\lambda$, and
# compare the primal value with the dual value. The optimal value lies between them.
#
# Since $w$ minimises eq. 2.11, the dual value is that Lagrangian at $w$ and $\alpha$. The term of example $i$
# in it is $\alpha_i(\lambda - g_i)$. The primal value is the same expression with each $\alpha_i$ moved to
# the bound that makes its term largest: $l_i$ if $g_i > \lambda$, and $u_i$ otherwise. Subtract, and
# everything else cancels:
#
# $$
# \begin{aligned}
# &\mathrm{primal} - \mathrm{dual} \\
# &\quad = \sum_{g_i > \lambda} (g_i - \lambda)(\alpha_i - l_i) \\
# &\qquad {} + \sum_{g_i < \lambda} (\lambda - g_i)(u_i - \alpha_i).
# \end{aligned}
# \tag{2.15}
# $$
#
# Each term is a slope times the distance that $\alpha_i$ can still move in the direction that lowers $J$. All
# the terms vanish exactly when eq. 2.14 holds. With finite bounds, $J$ has a minimum, as does every
# continuous function on a closed, bounded set, and we saw that eq. 2.14 holds there. So the gap at the
# optimum is zero. This proves strong duality for eq. 2.12. It also shows that $w$ and the $\lambda$ of
# eq. 2.14 are optimal in the primal.
#
# Away from the optimum, eq. 2.15 is a *certificate*: it bounds our distance from the optimal value, although
# we do not know that value. It needs only the gradient. The library reports the *relative* duality gap, with
# $\text{dual} = -J(\alpha)$:
#
# $$
# \text{gap} = \frac{\mathrm{primal} - \mathrm{dual}}{\lvert \text{primal} \rvert}. \tag{2.16}
# $$
#
# Its solvers stop when the gap is below the tolerance `tol`, and every model that solves a QP keeps the
# result as `duality_gap_`.
#
# ## A case by hand
#
# For the three constraints of Figure 2.2,
#
# $$
# H = \begin{pmatrix} 1 & -1 & 1 \\ -1 & 2 & 0 \\ 1 & 0 & 2 \end{pmatrix},
# \qquad q = \begin{pmatrix} 1 \\ 1 \\ 1 \end{pmatrix}.
# $$
#
# Let the box run from 0 to 10, with no equality constraint. Guess that $\alpha_1$ and $\alpha_2$ are free and
# that $\alpha_3 = 0$. Then eq. 2.14 requires $g_1 = g_2 = 0$:
#
# $$
# \alpha_1 - \alpha_2 = 1, \qquad -\alpha_1 + 2\alpha_2 = 1.
# $$
#
# Adding the two gives $\alpha_2 = 2$, and so $\alpha_1 = 3$. Both are inside the box, and $g_3 = 3 - 1 = 2$
# is positive, as it may be at a lower bound. The guess was correct. By eq. 2.8, $w = (1; 2)$. The primal
# value is $5/2$, and the dual value is $5 - 5/2$, the same.
#
# Now take a poor solution, $\alpha = (1; 1; 0)$. It gives $w = (0; 1)$ and the dual value $2 - 0.5 = 1.5$.
# Example 1 violates its constraint by 1, so eq. 2.10 gives the primal value $0.5 + 10 = 10.5$. The gap is 9.
# Eq. 2.15 agrees: $g = (-1; 0; 0)$, so it has the one term $1 \times (10 - 1)$.
#
# The library's `QP` takes $H$, $q$, the lower bounds and the upper bounds, and the $T$ of each equality
# constraint as `totals`. `Dense` says that $H$ is stored in full, and `solve_qp` solves the program. In a
# solution, `x` is $\alpha$, `objective` is $J$, and `levels` holds the $\lambda$ of each equality constraint.
# The function `certify` computes the gap of any feasible point.

# %%
Z = np.array([[1.0, 0], [-1, 1], [1, 1]])
by_hand = QP(Dense(Z @ Z.T), np.ones(3), np.zeros(3), np.full(3, 10.0))

best = solve_qp(by_hand)
print("α =", best.x.round(3), " w =", (best.x @ Z).round(3))
assert np.allclose(best.x, [3, 2, 0]) and np.isclose(-best.objective, 2.5)

poor = np.array([1.0, 1, 0])
certificate = certify(by_hand, poor, by_hand.gradient(poor), tol=1e-8)
assert np.isclose(-certificate.objective, 1.5) and np.isclose(certificate.gap, 9 / 10.5)

# %% [markdown]
# The same few lines solve the problem of Figure 2.1.

# %%
signed = labels[:, None] * cloud
clouds = QP(Dense(signed @ signed.T), np.ones(60), np.zeros(60), np.full(60, 10.0))
alpha = solve_qp(clouds).x
w = alpha @ signed  # eq. 2.8
print(f"{np.sum(signed @ w <= 0)} errors; {np.sum(alpha > 1e-9)} of 60 multipliers are positive")
assert (signed @ w > 1 - 1e-6).all()

# %% [markdown]
# ## SOR: one multiplier at a time
#
# With hundreds of multipliers we cannot guess which are free. The simplest method, *coordinate descent*,
# changes one of them and keeps the others fixed. It needs a program with no equality constraint. If
# $\alpha_i$ moves by $t$, expanding eq. 2.12 shows that $J$ changes by
#
# $$
# t\,g_i + \tfrac12 t^2 H_{ii}. \tag{2.17}
# $$
#
# This is a parabola, lowest at $t = -g_i / H_{ii}$. If that point is outside the box, the best that we can do
# is the nearer bound. Write $\operatorname{clip}$ for moving a number to the nearest point of $[l_i, u_i]$.
# The update is
#
# $$
# \alpha_i \leftarrow \operatorname{clip}\left( \alpha_i - \omega\, \frac{g_i}{H_{ii}} \right). \tag{2.18}
# $$
#
# With $\omega = 1$ the step goes to the minimum of the parabola. A larger *relaxation factor* $\omega$ goes
# past the minimum on purpose, which often reaches the optimum in fewer steps. This gives the method its name:
# *successive over-relaxation* (SOR). A parabola is symmetric, so any $\omega$ between 0 and 2 still lowers
# $J$. One pass over all the multipliers is a *sweep*. If a sweep changes nothing, eq. 2.14 holds.
#
# > **Algorithm 2.1. Successive over-relaxation**
# >
# > *Input:* eq. 2.12 with no equality constraint, $0 < \omega < 2$, and a tolerance. *Output:* $\alpha$.
# >
# > 1. Start from any $\alpha$ in the box.
# > 2. Repeat until the gap (eq. 2.16) is below the tolerance:
# >     1. For each $i$ in turn, compute $g_i$ (eq. 2.13) and update $\alpha_i$ (eq. 2.18).
#
# Try it on the three constraints, from $\alpha = 0$ and with $\omega = 1$. First $g_1 = -1$, so
# $\alpha_1 = 1$. Now $g_2 = -2$ and $H_{22} = 2$, so $\alpha_2 = 1$. Then $g_3 = 0$, and $\alpha_3$ does not
# change. That is the poor solution of the case by hand. The next sweeps give $(2; 1.5; 0)$ and
# $(2.5; 1.75; 0)$, halving the error each time.


# %%
def plain_sor(H: Matrix, q: Vector, upper: float, sweeps: int, omega: float = 1.0) -> Vector:
    alpha = np.zeros(len(q))
    for _ in range(sweeps):
        for i in range(len(q)):
            g = H[i] @ alpha - q[i]  # eq. 2.13
            alpha[i] = min(max(alpha[i] - omega * g / H[i, i], 0), upper)  # eq. 2.18
    return alpha


for sweeps in (1, 2, 3, 10):
    alpha = plain_sor(Z @ Z.T, np.ones(3), 10, sweeps)
    assert np.allclose(alpha, sor(by_hand, max_sweeps=sweeps).x)
    print(f"sweep {sweeps:2}: {alpha.round(3)}")

# %% tags=["hide-input"]
# alt: Contours of the objective form a long, slanting valley. With omega 1, SOR moves along it in a
#   staircase of ever smaller steps. With omega 1.2 it overshoots the valley floor and gets to the optimum
#   sooner.
first, second = np.meshgrid(np.linspace(-0.2, 3.6, 80), np.linspace(-0.2, 2.6, 80))
heights = first**2 / 2 - first * second + second**2 - first - second
faint = {"colors": "#CCCCCC", "linestyles": "-", "linewidths": 0.8}
fig, axes = plt.subplots(1, 2, figsize=(6.2, 2.7), sharey=True)
for ax, omega, colour in zip(axes, (1.0, 1.2), COLOURS):
    ends = np.array([plain_sor(Z @ Z.T, np.ones(3), 10, sweeps, omega) for sweeps in range(4)])
    ax.contour(first, second, heights, -2.5 + np.linspace(0.2, 2.6, 9) ** 2, **faint)
    ax.step(ends[:, 0], ends[:, 1], "o-", where="post", color=colour)
    ax.plot(3, 2, "k*", ms=10)
    ax.set(xlabel="$\\alpha_1$", title=f"three sweeps, ω = {omega}", aspect="equal")
axes[0].set_ylabel("$\\alpha_2$")
plt.show()

# %% [markdown]
# **Figure 2.4.** Three sweeps of SOR on the *contours* of $J$, the curves on which it is constant, with
# $\alpha_3 = 0$. The star is the optimum. Over-relaxation (right) gets closer in the same number of sweeps.
#
# Figure 2.4 also shows the weakness of the method. When the contours are long, narrow and not aligned with
# the axes, each step along an axis is tiny. This happens when $H$ is ill-conditioned.
#
# Here is the library's sweep. `slope` is $g_i$ and `curvature` is $H_{ii}/\omega$, so the two lines that
# compute `new` are eq. 2.18. If $H$ is not stored, the function keeps $w$ of eq. 2.8 as its `state`.

# %%
ts.show_source(_sweep)

# %% [markdown]
# ## SMO: two multipliers at a time
#
# With the equality constraint, one multiplier cannot move alone. The smallest possible change moves an amount
# $t$ from $\alpha_i$ to $\alpha_j$. This is *sequential minimal optimisation* (SMO). Expanding eq. 2.12
# again, $J$ changes by
#
# $$
# \begin{aligned}
# & -t\,(g_i - g_j) + \tfrac12 t^2 \eta, \\
# & \eta = H_{ii} + H_{jj} - 2H_{ij}.
# \end{aligned}
# \tag{2.19}
# $$
#
# By eq. 1.7, $\eta$ is the squared distance between $z_i$ and $z_j$. The parabola is lowest at
# $t = (g_i - g_j)/\eta$, but we must stop if either multiplier meets its bound first:
#
# $$
# t = \min\left( \frac{g_i - g_j}{\eta},\; \alpha_i - l_i,\; u_j - \alpha_j \right). \tag{2.20}
# $$
#
# We choose the pair along which $J$ falls most steeply, the *maximal violating pair*:
#
# $$
# i = \operatorname*{arg\,max}_{\alpha_i > l_i} g_i, \qquad
# j = \operatorname*{arg\,min}_{\alpha_j < u_j} g_j. \tag{2.21}
# $$
#
# Here $\operatorname{arg\,max}$ means the index at which the maximum is reached. If even this pair has
# $g_i \le g_j$, any $\lambda$ between $g_i$ and $g_j$ satisfies eq. 2.14, and we have finished. Otherwise we
# take the step. By eq. 2.13 the gradient then changes by $t$ times column $j$ of $H$, minus $t$ times column
# $i$. So a step needs only two columns, and $H$ need never be stored.
#
# > **Algorithm 2.2. Sequential minimal optimisation**
# >
# > *Input:* eq. 2.12 with an equality constraint, and a tolerance. *Output:* $\alpha$.
# >
# > 1. Start from a feasible $\alpha$, and compute $g$ (eq. 2.13).
# > 2. Repeat until the gap (eq. 2.16) is below the tolerance:
# >     1. Choose the pair $i$, $j$ (eq. 2.21), and compute the step $t$ (eq. 2.20).
# >     2. Subtract $t$ from $\alpha_i$, and add it to $\alpha_j$.
# >     3. Add $t$ times (column $j$ of $H$ minus column $i$) to $g$.
#
# In the library, the first function below is eq. 2.21, and the second is eq. 2.20, with `wanted` for
# $(g_i - g_j)/\eta$.

# %%
ts.show_source(_best_pair, _transfer)

# %% [markdown]
# For a case by hand, keep our $H$, but let $q = 0$, and let the multipliers lie between 0 and 1 and add up
# to 1. Then $J = \tfrac12 \lVert w \rVert^2$, and we are looking for the point of the triangle $z_1 z_2 z_3$
# that is nearest to the origin. Start at $\alpha = (1; 0; 0)$, where $g = (1; -1; 1)$. The pair is $i = 1$,
# $j = 2$, with $\eta = 5$ and $t = 2/5$. Now $\alpha = (0.6; 0.4; 0)$ and $g = (0.2; 0.2; 0.6)$. That
# satisfies eq. 2.14 with $\lambda = 0.2$, after one step.


# %%
def plain_smo(H: Matrix, q: Vector, lower: Vector, upper: Vector, start: Vector) -> Vector:
    alpha, g = start.copy(), H @ start - q
    while True:
        i = np.where(alpha > lower, g, -np.inf).argmax()  # eq. 2.21
        j = np.where(alpha < upper, g, np.inf).argmin()
        if g[i] - g[j] < 1e-9:
            return alpha
        eta = max(H[i, i] + H[j, j] - 2 * H[i, j], 1e-12)  # it is 0 for duplicate examples
        t = min((g[i] - g[j]) / eta, alpha[i] - lower[i], upper[j] - alpha[j])  # eq. 2.20
        alpha[i] -= t
        alpha[j] += t
        g += t * (H[:, j] - H[:, i])


zeros, ones, start = np.zeros(3), np.ones(3), np.array([1.0, 0, 0])
triangle = smo(QP(Dense(Z @ Z.T), zeros, zeros, ones, totals=(1.0,)), start, max_steps=1)
assert np.allclose(plain_smo(Z @ Z.T, zeros, zeros, ones, start), triangle.x)
assert triangle.converged
print(f"α = {triangle.x.round(3)}, λ = {triangle.levels[0]:.3f}")

# %% [markdown]
# ## The exact solver
#
# SOR and SMO approach the optimum in many small steps. Yet by hand we found it exactly, with one guess and
# two linear equations. The library's main solver, `solve_qp`, works in the same way. It guesses which
# multipliers are free, solves a linear system for them, and corrects the guess until eq. 2.14 holds. A method
# of this kind is an *active-set method*. You can use it without knowing more, and the
# [appendix](31_inside_the_solver.ipynb) has the details.
#
# ## Experiment: three solvers on one problem
#
# Ripley's data set is a standard test with two overlapping classes and 250 training examples. We take the
# Gaussian kernel $k$ of eq. 1.14 and add 1 to it. This adds a constant feature, so the hyperplane need not
# pass through the origin. Then $H_{ij} = y_i y_j (k(x_i, x_j) + 1)$. Every target is 1, and every upper bound
# is the same number $C$.
#
# First we check the theory. The primal value is computed directly from eq. 2.10.

# %%
ripley = ts.load_dataset("ripley")
X, y = ripley.X[:250], np.where(ripley.y[:250] == ripley.y.max(), 1.0, -1.0)
H = np.outer(y, y) * (gaussian(X, X, scale_sigma(X)) + 1)
q = np.ones(250)


def program(C: float, *totals: float) -> QP:
    return QP(Dense(H), q, np.zeros(250), np.full(250, C), totals)


def primal_and_dual(alpha: Vector, C: float) -> tuple[float, float]:
    half_square = alpha @ H @ alpha / 2  # of the length of w
    return half_square + C * np.maximum(0, q - H @ alpha).sum(), q @ alpha - half_square


for alpha in np.random.default_rng(2).uniform(size=(20, 250)):  # any points of the box
    primal, dual = primal_and_dual(alpha, 1.0)
    g = H @ alpha - q
    assert primal > dual  # eq. 2.5
    assert np.isclose(primal - dual, g @ np.where(g > 0, alpha, alpha - 1))  # eq. 2.15
    assert np.isclose(certify(program(1.0), alpha, g, 1e-8).gap, 1 - dual / primal)  # eq. 2.16

exact = solve_qp(program(1.0))
alpha, g = exact.x, H @ exact.x - q
free = (alpha > 0) & (alpha < 1)
assert (alpha[g > 1e-6] == 0).all() and (alpha[g < -1e-6] == 1).all()  # eq. 2.14
assert np.allclose(g[free], 0, atol=1e-6)
print("primal {:.4f}, dual {:.4f}".format(*primal_and_dual(alpha, 1.0)))
print(f"{np.sum(alpha == 0)} at 0, {free.sum()} free, {np.sum(alpha == 1)} at the upper bound")

# The plain solvers find the same optimum, without an equality constraint and with one.
by_sor = plain_sor(H, q, 1, sweeps=300)
assert np.isclose(program(1.0).objective(by_sor), exact.objective, rtol=1e-7)
by_smo = plain_smo(H, q, 0 * q, q, start=np.full(250, 0.4))
assert np.allclose(by_smo, solve_qp(program(1.0, 100.0)).x, atol=1e-4)

# %% tags=["hide-input"]
# alt: On the left, the primal value falls and the dual value rises during SOR, approaching the optimum from
#   both sides. On the right, each multiplier against its gradient at the optimum: all lie on a step, at the
#   upper bound for negative gradients and at zero for positive ones.
trail = []
sor(program(1.0), max_sweeps=30, callback=lambda now: trail.append(primal_and_dual(now.x, 1.0)))
fig, (left, right) = plt.subplots(1, 2, figsize=(6.2, 3.0))
for values, dash, name in zip(np.array(trail).T, ("-", "--"), ("primal", "dual")):
    left.plot(np.arange(1, 31), values, dash, label=name)
left.axhline(-exact.objective, color="black", lw=0.8, ls=":", label="optimum")
left.set(xlabel="sweep of SOR", ylabel="value", ylim=(0, 250))
left.legend()
right.plot(g[~free], alpha[~free], "o", color=GREY, ms=3, label="at a bound")
right.plot(g[free], alpha[free], "D", color=COLOURS[2], label="free")
right.set(xlabel="gradient $g_i$", ylabel="$\\alpha_i$ at the optimum")
right.legend()
plt.show()

# %% [markdown]
# **Figure 2.5.** Left: during SOR the primal and dual values approach the optimum from opposite sides. Right:
# the KKT conditions (eq. 2.14) at the optimum. A multiplier is free only where its gradient is zero.
#
# The dual value rises at every sweep, while the primal value need not fall. Notice how few multipliers are
# free: the exact solver's last linear system is tiny.
#
# Now we compare the solvers. SMO needs an equality constraint, so we give it the sum that the optimum has,
# and then all three solvers seek the same point. We measure the work in sweeps, and count 125 steps of SMO as
# one sweep, since they make 250 updates.

# %%
gaps: dict[str, list[float]] = {}
for C in (1.0, 100.0):
    exact = solve_qp(program(C))
    assert exact.gap < 1e-6
    by_sor, by_smo = [], []
    sor(program(C), max_sweeps=300, callback=by_sor.append)
    smo(program(C, exact.x.sum()), max_steps=300 * 125, callback=by_smo.append)
    gaps[f"SOR, C = {C:g}"] = [1.0] + [now.gap for now in by_sor]
    gaps[f"SMO, C = {C:g}"] = [1.0] + [now.gap for now in [*by_smo[124::125], by_smo[-1]]]

for name, history in gaps.items():
    print(f"{name:13} gap < 1e-6: {history[-1] < 1e-6}")
assert gaps["SOR, C = 100"][-1] > 0.5

# %% tags=["hide-input"]
# alt: The duality gap against the work done, on a logarithmic scale. With C = 1 both SOR and SMO converge,
#   SMO much sooner. With C = 100 SMO needs far longer, and SOR hardly gains.
ax = plots.convergence(gaps, xlabel="work, in sweeps", ylabel="duality gap", log=True)
ax.set_ylim(1e-8, 3)
plt.show()

# %% [markdown]
# **Figure 2.6.** The relative duality gap of SOR and SMO against the work done. Both are much slower with the
# large upper bound, $C = 100$.
#
# With a small $C$ both simple methods do well. SMO does better, as it always updates the multipliers that
# violate eq. 2.14 the most (and it was given the correct sum). With a large $C$ the multipliers must move far
# along directions in which $J$ has almost no curvature, and both methods become slow. After 300 sweeps the
# gap of SOR is still above 0.5. The exact solver reduces the gap to almost zero in both cases, since solving
# a linear system handles all directions in one step. That is why the library's models use it: a search for
# good hyperparameters tries many large values of $C$.
#
# ## Limits
#
# - **Convexity is essential.** If $H$ has a negative eigenvalue, because $k$ is not a Mercer kernel, eq. 2.14
#   may hold at a point that is not the minimum, and a small gap proves nothing.
# - **The multipliers need not be unique**, even though $w$ is (exercise 3). Compare two solvers by their
#   objectives or their scores.
# - **A small gap does not mean a good classifier.** It says that we solved the problem that we stated, and
#   nothing about how well the solution generalises.
# - **The dual is not always the smaller problem.** With a million examples, ten features and no kernel, the
#   primal has ten unknowns and the dual a million.
#
# Our SOR and SMO differ a little from the published ones. Both stop by the duality gap. In each sweep, the
# library's SOR skips the multipliers that are at a bound and satisfy eq. 2.14 when the sweep begins. The
# original SMO chooses its pair by several practical rules, and the widely used program LIBSVM also uses
# $\eta$ in the choice. Eq. 2.21 is the simplest rule that works.

# %% [markdown]
# ## Try it
#
# How does SMO reach the optimum? This explorer plays Algorithm 2.2, from $\alpha = 0$, on the dual of the SVM
# of chapter 3. That is eq. 2.12 with an equality constraint, and with bounds that are set by `C`. An example
# has a ring if its multiplier is not zero. The solid line is the present decision boundary, and the dotted
# line is the optimal one. On a dashed line, the constraint of an example is active.

# %% tags=["explorer"]
ts.explore(ts.SVC(kernel="linear", C=1.0), preset="overlap", controls=["C"], player="smo", step=5)

# %% [markdown]
# 1. Go back to step 1, and then forward one step at a time. Each step changes two multipliers, so at most two
#    new rings appear. At the last step, only about a quarter of the examples have a ring.
# 2. Watch the chart, which shows how far $J$ is above its minimum. It falls at every step. The duality gap
#    sometimes rises, because the primal value need not fall.
# 3. Set `C` to 10. SMO now needs several times as many steps, as in Figure 2.6.

# %% [markdown]
# ## Summary
#
# - To derive a dual, write the Lagrangian, set its gradient to zero, and substitute the result.
# - Weak duality: no dual value exceeds a primal value. Strong duality: the two optimal values are equal. For
#   a convex problem, Slater's condition guarantees it.
# - The duality gap bounds the distance from the optimal value, and tells a solver when to stop.
# - SOR changes one multiplier at a time. SMO changes two, and so can keep an equality constraint.
#
# The Lagrangian of a problem with the constraints $h_i(w) \ge 0$ (eq. 2.3):
#
# $$
# \mathcal{L}(w, \alpha) = F(w) - \sum_i \alpha_i\, h_i(w).
# $$
#
# The KKT conditions (eq. 2.6):
#
# $$
# \begin{aligned}
# \nabla F(w) &= \textstyle\sum_i \alpha_i \nabla h_i(w), \\
# h_i(w) &\ge 0, \qquad \alpha_i \ge 0, \\
# \alpha_i\, h_i(w) &= 0.
# \end{aligned}
# $$
#
# The quadratic program that the models share (eq. 2.12):
#
# $$
# \boxed{
# \begin{aligned}
# \min_\alpha \quad & J(\alpha) = \tfrac12 \alpha^\top H \alpha - q^\top \alpha \\
# \text{subject to} \quad & l_i \le \alpha_i \le u_i, \\
# \text{and perhaps} \quad & \textstyle\sum_i \alpha_i = T.
# \end{aligned}
# }
# $$

# %% [markdown]
# ## Quick questions
#
# **Question 1.** A feasible $w$ has the objective 7, and some $\alpha \ge 0$ has the dual value 6.5. What do
# you know about the optimal value?
#
# <details>
# <summary>Answer</summary>
#
# By weak duality (eq. 2.5) it lies between 6.5 and 7. This needs no convexity.
#
# </details>

# %% [markdown]
# **Question 2.** A constraint is not active at the optimum. What is its Lagrange multiplier?
#
# <details>
# <summary>Answer</summary>
#
# Zero, by complementary slackness: $h_i(w) > 0$ and $\alpha_i h_i(w) = 0$.
#
# </details>

# %% [markdown]
# **Question 3.** Minimise a single number $w$ subject to $-w^2 \ge 0$. Does Slater's condition hold? Can the
# KKT conditions be satisfied?
#
# <details>
# <summary>Answer</summary>
#
# No to both. The problem is convex, but its only feasible point, $w = 0$, does not satisfy the constraint
# strictly. Stationarity requires $1 = -2\alpha w$, which is impossible at $w = 0$.
#
# </details>

# %% [markdown]
# **Question 4.** Why can SOR not solve a program with an equality constraint?
#
# <details>
# <summary>Answer</summary>
#
# It changes one multiplier at a time, and that would change their sum.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** A multiplier measures how sensitive the optimal value is to its constraint. In the problem
# of Figure 2.2, raise the target $q_1$ from 1 to $1 + t$, for a small $t$. How fast does the optimal value
# rise? How fast does it rise with $q_3$?
#
# <details>
# <summary>Solution</summary>
#
# Constraints 1 and 2 are still active, so $w = (1 + t;\, 2 + t)$, and
#
# $$
# \tfrac12 \lVert w \rVert^2 = \tfrac52 + 3t + t^2.
# $$
#
# The rate is 3, which is $\alpha_1$. A small change in $q_3$ has no effect, and $\alpha_3 = 0$. In general
# the derivative of eq. 2.9 with respect to $q_i$ is $\alpha_i$.
#
# </details>

# %% tags=["solution"]
# Solution 1
for i, change in enumerate(1e-6 * np.eye(3)):
    changed = solve_qp(QP(by_hand.hessian, by_hand.linear + change, by_hand.lower, by_hand.upper))
    rate = (best.objective - changed.objective) / 1e-6
    print(f"constraint {i + 1}: {rate:z.3f}")
    assert np.isclose(rate, best.x[i], atol=1e-4)

# %% [markdown]
# **Exercise 2.** Let $w$ be a single number, with the two constraints $w \ge 1$ and $-w \ge 1$. No point is
# feasible. What does the dual function do? What happens when the multipliers have the upper bound $u$?
#
# <details>
# <summary>Solution</summary>
#
# Here $z_1 = 1$ and $z_2 = -1$, so eq. 2.9 is $\alpha_1 + \alpha_2 - \tfrac12(\alpha_1 - \alpha_2)^2$. With
# equal multipliers it grows without limit, and by eq. 2.5 that proves that no point is feasible. With the
# upper bound, both multipliers stop at $u$. Then $w = 0$, each constraint is violated by 1, and the primal
# and dual values are both $2u$.
#
# </details>

# %% tags=["solution"]
# Solution 2
opposed = Dense(np.array([[1.0, -1], [-1, 1]]))
for bound in (1.0, 1000.0):
    found = solve_qp(QP(opposed, np.ones(2), np.zeros(2), np.full(2, bound)))
    assert np.allclose(found.x, bound) and np.isclose(-found.objective, 2 * bound)

# %% [markdown]
# **Exercise 3.** Add to the three constraints of Figure 2.2 a fourth, a copy of the first. Find all the
# optimal $\alpha$. Then show that the optimal $w$ of eq. 2.1 is always unique.
#
# <details>
# <summary>Solution</summary>
#
# The two copies can share their multiplier in any way: $\alpha_1 + \alpha_4 = 3$, with $\alpha_2 = 2$ and
# $\alpha_3 = 0$. Now suppose that two different vectors $w$ were optimal, and so equally long. Their midpoint
# would be feasible too, as the constraints are linear. But the midpoint of two points on a sphere lies inside
# it, so it would be shorter than both. That is a contradiction.
#
# </details>

# %% tags=["solution"]
# Solution 3
four = np.vstack([Z, Z[0]])
doubled = QP(Dense(four @ four.T), np.ones(4), np.zeros(4), np.full(4, 10.0))
for share in (0.0, 1.2, 3.0):
    shared = np.array([share, 2, 0, 3 - share])
    assert certify(doubled, shared, doubled.gradient(shared), 1e-8).converged
    assert np.allclose(shared @ four, [1, 2])

# %% [markdown]
# **Exercise 4.** By how much does one unclipped step of SOR lower $J$? What happens at $\omega = 2$? Find a
# good $\omega$ for the problem of Figure 2.2.
#
# <details>
# <summary>Solution</summary>
#
# Put $t = -\omega g_i / H_{ii}$ into eq. 2.17. The objective falls by
#
# $$
# \omega\,(2 - \omega)\, \frac{g_i^2}{2H_{ii}}.
# $$
#
# At $\omega = 2$ the step ends at the same height on the other side of the parabola, and gains nothing. One
# step gains most at $\omega = 1$, yet over many sweeps a slightly larger $\omega$ is better. Of the values
# below, 1.2 is the best here. The best value differs from problem to problem.
#
# </details>

# %% tags=["solution"]
# Solution 4
needed = {omega: sor(by_hand, omega=omega).steps for omega in (0.5, 1.0, 1.2, 1.5, 1.9)}
for omega, count in needed.items():
    print(f"ω = {omega}: {count} sweeps")
assert min(needed, key=needed.get) == 1.2

# %% [markdown]
# ## References
#
# - Chapter 5 of [Boyd and Vandenberghe (2004)](references.md#boyd-2004) explains duality in full, with the
#   general proof of strong duality.
# - [Mangasarian and Musicant (1999)](references.md#mangasarian-1999) applied SOR to support vector machines.
# - SMO is due to [Platt (1998)](references.md#platt-1998). [Fan, Chen and Lin (2005)](references.md#fan-2005)
#   study the choice of the pair, and [Chang and Lin (2011)](references.md#chang-2011) describe LIBSVM, the
#   best-known implementation.
