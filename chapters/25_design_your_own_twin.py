# %% [markdown]
# # 25. Design your own twin
#
# Most models in this book minimise a regulariser plus a few losses, each on some of the training examples.
# For each model we wrote a Lagrangian and derived a dual problem. This chapter does that once for all of
# them. After that, a new model needs only its primal problem, which takes ten lines of code.
#
# As before, each training example is a row of `X`, and "plane" is short for hyperplane. A twin's plane should
# pass close to the *near* examples, those of its own class, and stay away from the *far* examples, those of
# the other class. The library's code for this chapter is in [`terms.py`](../lib/twinsphere/primal/terms.py)
# and [`problem.py`](../lib/twinsphere/primal/problem.py).
#
# ## What you will learn
#
# - How to write a loss as a maximum, using its *convex conjugate*.
# - The one dual problem that all such models share, and what its multipliers mean.
# - How to write a new twin SVM, and how to check it.
# - How to compare it fairly with the model that it came from.
#
# You need: chapters [2](02_duality.ipynb), [6](06_twin_planes.ipynb), [17](17_tuning.ipynb) and
# [18](18_friedman_nemenyi.ipynb).

# %%
from dataclasses import dataclass

import matplotlib.pyplot as plt
import numpy as np

import twinsphere as ts
from twinsphere import plots
from twinsphere.arrays import Labels, Matrix, Vector
from twinsphere.kernels import gaussian
from twinsphere.plots.style import COLOURS, GREY, MARKERS, use_style
from twinsphere.primal import Function, Problem, Rows, hinge, linear, regulariser, squares, tube

use_style()

# %% [markdown]
# ## Three outliers move a plane
#
# Two classes lie along two lines that are not parallel. The twin SVM suits such data. Now add three
# *outliers* to class 0: examples that lie far from the rest of their class.


# %%
def two_lines(count: int, seed: int) -> tuple[Matrix, Labels]:
    rng, y = np.random.default_rng(seed), np.arange(count) % 2
    along = rng.uniform(-3, 3, count)
    return np.c_[along, np.where(y, -1, 1) * (0.15 * along + 0.7) + rng.normal(0, 0.1, count)], y


X_clean, y_clean = two_lines(80, seed=0)
X_test, y_test = two_lines(2000, seed=1)
X, y = np.vstack([X_clean, [[-3, 8], [-2.5, 9], [-3.5, 9]]]), np.r_[y_clean, 0, 0, 0]

settings = {"kernel": "linear", "C": 0.5, "ridge": 0.1}
clean, twin = ts.TWSVM(**settings).fit(X_clean, y_clean), ts.TWSVM(**settings).fit(X, y)
print(f"test accuracy: {clean.score(X_test, y_test):.0%} without the outliers")
print(f"               {twin.score(X_test, y_test):.0%} with them")


# %% tags=["hide-input"]
def draw(*panels: tuple[str, ts.TwinClassifier, Matrix, Labels]) -> None:
    _, axes = plt.subplots(1, 2, figsize=(6.4, 3.4), sharey=True)
    for ax, (title, model, rows, labels) in zip(axes, panels):
        plots.decision_regions(
            model, rows, labels, ax, support_vectors=False, legend=False, limits=((-7, 7), (-3, 10))
        )
        ax.set_title(title)
        ax.label_outer()
    plt.show()


# alt: Two classes along two lines. On the left each plane runs through its class. On the right three
#   outliers in a corner have moved one plane away from its class.
draw(("without outliers", clean, X_clean, y_clean), ("with three outliers", twin, X, y))

# %% [markdown]
# **Figure 25.1.** The twin SVM's two planes. Three outliers among 83 examples move the plane of class 0 away
# from its class.
#
# The cause is in the model's primal problem. Here is the library's source for it. Its three terms are those
# of eq. 6.4 with $d = 1$: the squared loss on the near examples, the hinge loss on the far ones, and the
# regulariser.

# %%
ts.show_source(ts.TWSVM.plane)

# %% [markdown]
# Under the squared loss, a near example at ten times the distance has a hundred times the loss. We would like
# to try another loss there, without deriving a new dual for each attempt.
#
# ## A loss is a maximum
#
# The hinge loss $\max(0, t - f)$, with a target $t$, is the larger of two straight lines in $f$. It is also
# the largest of all the lines $\beta (t - f)$ with $0 \le \beta \le 1$, since the best $\beta$ is at one end
# of that interval. In the same way, a parabola is the maximum of its tangent lines. Both have the form
#
# $$
# \operatorname{loss}(f) = \max_{l \le \beta \le u} \; \beta (t - f) - \tfrac{s}{2} \beta^2. \tag{25.1}
# $$
#
# To check the parabola, take no bounds and $s = 1/C$. The derivative in $\beta$ is zero at
# $\beta = C(t - f)$, where the value is $\tfrac{C}{2}(t - f)^2$. If we also require $\beta \ge 0$, then for
# $f > t$ the best $\beta$ is 0, and we get the *squared hinge loss*. So four numbers describe a loss: the
# target $t$, the bounds $l$ and $u$, and $s$.
#
# | Loss | Formula | $l$ | $u$ | $s$ |
# |:--|:--|:-:|:-:|:-:|
# | Squared | $\tfrac{C}{2}(t - f)^2$ | $-\infty$ | $\infty$ | $1/C$ |
# | Hinge, $f$ at least $t$ | $C \max(0, t - f)$ | $0$ | $C$ | $0$ |
# | Hinge, $f$ at most $t$ | $C \max(0, f - t)$ | $-C$ | $0$ | $0$ |
# | Pinball | $C \max(t - f, \tau (f - t))$ | $-\tau C$ | $C$ | $0$ |
# | Absolute | $C \lvert t - f \rvert$ | $-C$ | $C$ | $0$ |
# | Squared hinge | $\tfrac{C}{2} \max(0, t - f)^2$ | $0$ | $\infty$ | $1/C$ |
# | Linear, with $t = 0$ | $C f$ | $-C$ | $-C$ | $0$ |
#
# The *pinball loss* is a hinge loss that also grows beyond the target. Its slope there is $\tau C$, where
# $\tau$ is usually between 0 and 1. The *ε-insensitive loss* of [chapter 24](24_regression.ipynb) is
# $\max(0, \lvert t - f \rvert - \delta)$, which the library calls `tube`. It is the sum of two hinge losses:
# $f$ at least $t - \delta$, and $f$ at most $t + \delta$. With $\delta = 0$ it is the absolute loss. The next
# cell checks eq. 25.1 for six losses, by trying many values of $\beta$.

# %%
f, candidates = np.linspace(-2, 2, 81), np.linspace(-3, 3, 601)
losses = {  # (l, u, s) and the formula, for t = 0 and C = 1
    "squared": ((-np.inf, np.inf, 1), f**2 / 2),
    "hinge": ((0, 1, 0), np.maximum(0, -f)),
    "absolute": ((-1, 1, 0), np.abs(f)),
    "pinball": ((-0.5, 1, 0), np.maximum(-f, 0.5 * f)),
    "squared hinge": ((0, np.inf, 1), np.maximum(0, -f) ** 2 / 2),
    "linear": ((-1, -1, 0), f),
}
for (lower, upper, s), formula in losses.values():
    beta = candidates.clip(lower, upper)[:, None]
    assert np.allclose((-beta * f - s / 2 * beta**2).max(axis=0), formula)  # eq. 25.1

# %% tags=["hide-input"]
# alt: The squared, hinge and absolute losses, each as the upper edge of a family of grey straight lines. The
#   lines of the squared loss have every slope. Those of the other two have slopes of at most 1.
fig, axes = plt.subplots(1, 3, figsize=(6.4, 2.4), sharey=True)
for j, (ax, (name, ((lower, upper, s), formula))) in enumerate(zip(axes, losses.items())):
    for beta in np.linspace(max(lower, -2), min(upper, 2), 9):
        ax.plot(f, -beta * f - s / 2 * beta**2, color=GREY, lw=0.6)
    ax.plot(f, formula, color=COLOURS[j], lw=2.5)
    ax.set(title=name, xlabel="$f$", ylabel="loss", ylim=(-1, 2))
    ax.label_outer()
plt.show()

# %% [markdown]
# **Figure 25.2.** Each loss is the maximum of straight lines, one for each $\beta$. Here $t = 0$ and $C = 1$.
#
# Each grey line in Figure 25.2 has the slope $-\beta$. So **the bounds on $\beta$ are bounds on the slope of
# the loss**. In convex analysis, the *conjugate* of a function $h$ is $h^*(p) = \max_f \, (pf - h(f))$, and a
# continuous convex function is the conjugate of its own conjugate. That is, $h(f) = \max_p \, (pf - h^*(p))$.
# Put $p = -\beta$, and compare with eq. 25.1. This gives
#
# $$
# \operatorname{loss}^*(-\beta) = \tfrac{s}{2} \beta^2 - t\beta \tag{25.2}
# $$
#
# for $l \le \beta \le u$. Outside the bounds the conjugate is infinite.
#
# The library stores a loss in this form. The last two calls in `hinge` pass the target $t$ and the bounds $l$
# and $u$ of the table, for $C = 1$. Multiplying a loss by $C$ then multiplies its bounds by $C$, and divides
# its $s$ by $C$.

# %%
ts.show_source(hinge)

# %% [markdown]
# ## One dual problem for all models
#
# Number the losses: each loss on each example gets an index $i$. An example with several losses gets several
# indices. Let the matrix $\Phi$ have one row for each $i$, such that $f_i = (\Phi z)_i$ is the value of the
# function at that example. For a twin, $\Phi$ is the matrix $S$ of chapter 6 stacked above $R$, and
# $z = (v; b)$. With the regularisation parameter $\varepsilon$, the primal problem is
#
# $$
# \min_z \; \tfrac{\varepsilon}{2} \lVert z \rVert^2 + \sum_i \operatorname{loss}_i(f_i). \tag{25.3}
# $$
#
# Replace each loss by eq. 25.1. With vectors $\beta$, $t$ and $s$, the problem is to minimise over $z$ the
# maximum over $\beta$ of
#
# $$
# \begin{aligned}
# \mathcal{L} &= \tfrac{\varepsilon}{2} \lVert z \rVert^2 + \beta^\top (t - \Phi z) \\
# &\quad {} - \tfrac12 \beta^\top \operatorname{diag}(s)\, \beta.
# \end{aligned}
# \tag{25.4}
# $$
#
# This function takes the place of the Lagrangian, and $\beta$ that of the Lagrange multipliers. We need no
# slack variables. As in chapter 2, we exchange the minimum and the maximum. The value stays the same, because
# the problem is a convex quadratic program. The gradient in $z$ is $\varepsilon z - \Phi^\top \beta$, so the
# minimum is at
#
# $$
# z = \Phi^\top \beta / \varepsilon, \qquad f = G\beta / \varepsilon, \tag{25.5}
# $$
#
# where $G = \Phi \Phi^\top$ is the *Gram matrix* of the rows of $\Phi$. Substitute this into eq. 25.4. The
# first term becomes $\beta^\top G \beta / (2\varepsilon)$, and $-\beta^\top \Phi z$ becomes minus twice that.
# Change the sign, to turn the maximum into a minimum:
#
# $$
# \boxed{
# \begin{gathered}
# \min_{l \le \beta \le u} \; \tfrac12 \beta^\top M \beta - t^\top \beta, \\
# M = G/\varepsilon + \operatorname{diag}(s).
# \end{gathered}
# }
# \tag{25.6}
# $$
#
# This is the quadratic program of eq. 2.12. **The losses set the bounds, the targets and the diagonal. The
# regulariser sets $G$.** Let $E$ hold the problem's examples, and let $K$ be their kernel matrix. Then:
#
# | Regulariser | A row of $\Phi$ | $G$ |
# |:--|:--|:--|
# | Coefficient norm, $\lVert v \rVert^2 + b^2$ | $[K(x, E) \;\; 1]$ | $K^2 + ee^\top$ |
# | Feature norm, $\lVert w \rVert^2 + b^2$ | $[\varphi(x)^\top \;\; 1]$ | $K + ee^\top$ |
#
# [Chapter 27](27_why_margins_generalise.ipynb#the-two-norms-of-a-twin) compares the two norms. If $b$ is not
# regularised (a *free bias*), leave the 1 out of each row, and add $b$ to $f$ separately. Then eq. 25.4 has
# the further term $-b \sum_i \beta_i$, which has a minimum over $b$ only if
#
# $$
# \textstyle\sum_i \beta_i = 0. \tag{25.7}
# $$
#
# That is the equality constraint in the dual of the SVM, where $\beta_i = y_i \alpha_i$.
#
# ### Squared losses can be eliminated
#
# Let $P$ be the indices of the squared losses, and $Q$ all the others. The multipliers $\beta_P$ have no
# bounds, so at the optimum the gradient of eq. 25.6 in $\beta_P$ is zero:
# $M_{PP} \beta_P + M_{PQ} \beta_Q = t_P$. Solve for $\beta_P$, and substitute into eq. 25.6. What remains is
# to minimise $\tfrac12 \beta_Q^\top H \beta_Q - q^\top \beta_Q$ within the bounds, where
#
# $$
# \begin{aligned}
# H &= M_{QQ} - M_{QP} M_{PP}^{-1} M_{PQ}, \\
# q &= t_Q - M_{QP} M_{PP}^{-1} t_P.
# \end{aligned}
# \tag{25.8}
# $$
#
# A matrix of the form of $H$ is called a *Schur complement*. For the twin SVM, this $H$ is that of eq. 6.8,
# in the form of eq. 19.4. If all the losses are squared, $Q$ is empty, and one linear system solves the
# problem. Those are the least-squares twins of [chapter 15](15_least_squares_twins.ipynb).
#
# ## A case by hand
#
# With one feature, take one near example at 0 with the target 0, and one far example at 2 with the hinge loss
# "at least 1". Use the linear kernel, and $\varepsilon = C = 1$. Then
#
# $$
# \Phi = \begin{pmatrix} 0 & 1 \\ 2 & 1 \end{pmatrix}, \quad
# G = \begin{pmatrix} 1 & 1 \\ 1 & 5 \end{pmatrix}, \quad
# t = \begin{pmatrix} 0 \\ 1 \end{pmatrix}.
# $$
#
# **With the squared loss** on the near example, $s = (1; 0)$. Eq. 25.8 gives $H = 5 - \tfrac12$ and $q = 1$.
# So $\beta_2 = q/H = \tfrac29$, which is within its bounds. Then $2\beta_1 + \beta_2 = 0$ gives
# $\beta_1 = -\tfrac19$. By eq. 25.5, $w = \tfrac49$ and $b = \tfrac19$.
#
# **With the absolute loss**, $s = 0$. The gradient $G\beta - t$ is zero at $\beta = (-\tfrac14; \tfrac14)$,
# which is within the bounds. So $w = \tfrac12$ and $b = 0$, and the plane passes exactly through the near
# example. Both losses are zero, and the primal value is $\tfrac12 w^2 = \tfrac18$. The dual value is
# $t^\top \beta - \tfrac12 \beta^\top G \beta = \tfrac14 - \tfrac18$, the same.
#
# In the code, `class_rows` divides the examples by class. `squares`, `tube`, `hinge` and `regulariser` each
# return one term of a problem. We add the terms, and call `solve`.

# %%
near, far = ts.TWSVM(kernel="linear").class_rows([[0], [2]], [0, 1])
for loss, by_hand in (squares(near), [4 / 9, 1 / 9]), (tube(near, 0, 0), [1 / 2, 0]):
    plane = (loss + hinge(far, at_least=1) + regulariser()).solve()
    assert np.allclose([*plane.weights, plane.bias], by_hand)

# %% [markdown]
# ## In plain NumPy
#
# One solver now works for all these models. We take the coordinate descent of eq. 2.18, with $\omega = 1$.
# The library uses the faster solver of the [appendix](31_inside_the_solver.ipynb).
#
# > **Algorithm 25.1. Solving the common dual problem by coordinate descent**
# >
# > *Input:* $G$, $\varepsilon$, and $t_i$, $l_i$, $u_i$, $s_i$ for each loss. *Output:* the multipliers
# > $\beta$ and the values $f$.
# >
# > 1. Form $M = G/\varepsilon + \operatorname{diag}(s)$ (eq. 25.6).
# > 2. Start each $\beta_i$ at the number in $[l_i, u_i]$ that is nearest to 0.
# > 3. Repeat until no $\beta_i$ changes by more than a tolerance:
# >     1. For each $i$ in turn, subtract $(M\beta - t)_i / M_{ii}$ from $\beta_i$, and clip the result to
# >        $[l_i, u_i]$.
# > 4. Return $\beta$ and $f = G\beta/\varepsilon$ (eq. 25.5).


# %%
def solve_dual(M: Matrix, t: Vector, lower: Vector, upper: Vector) -> Vector:
    beta, before = np.zeros(len(t)).clip(lower, upper), np.inf
    while np.abs(beta - before).max() > 1e-11:
        before = beta.copy()
        for i in range(len(t)):
            beta[i] = min(max(beta[i] - (M[i] @ beta - t[i]) / M[i, i], lower[i]), upper[i])
    return beta


# %% [markdown]
# To test it, we invent a problem with four kinds of loss, and solve it under both norms. The values of $f$
# must agree with the library's, and the primal value must equal the dual value.

# %%
near, far = ts.TWSVM(sigma=0.5).class_rows(X[:16], y[:16])
terms = squares(near) + 2 * hinge(far, at_least=1, tau=0.5) + hinge(far, at_most=0.5, squared=True)
terms += 0.1 * linear(near)
P, Q = np.arange(8), np.arange(8, 16)
listed = np.r_[P, Q, Q, P]
numbers = [(0, -np.inf, np.inf, 1), (1, -1, 2, 0), (0.5, -np.inf, 0, 1), (0, -0.1, -0.1, 0)]
t, lower, upper, s = np.repeat(numbers, 8, axis=0).T

E, ridge = (near + far).X, 0.5
K = gaussian(E, E, 0.5)
for norm, gram in {"coefficients": K @ K + 1, "feature": K + 1}.items():
    G = gram[np.ix_(listed, listed)]
    M = G / ridge + np.diag(s)
    beta = solve_dual(M, t, lower, upper)  # eq. 25.6
    f = (G @ beta / ridge)[:16]  # eq. 25.5
    assert np.allclose(f, (terms + ridge * regulariser(norm)).solve()(near + far), atol=1e-6)

    primal = beta @ G @ beta / (2 * ridge) + np.sum(f[P] ** 2 / 2 + 0.1 * f[P])
    primal += np.sum(2 * np.maximum(1 - f[Q], (f[Q] - 1) / 2) + np.maximum(0, f[Q] - 0.5) ** 2 / 2)
    assert np.isclose(primal, t @ beta - beta @ M @ beta / 2)
    print(f"{norm:12}  primal = dual = {primal:.3f}")

# %% [markdown]
# ## A new model in ten lines
#
# Eq. 25.5 explains Figure 25.1. The vector $z$ of the plane is a sum of the rows of $\Phi$, each weighted by
# its multiplier. Under the squared loss, a near example has $\beta_i = -f_i$. So the farther it lies from the
# plane, the more weight it has. Under the absolute loss, $\lvert \beta_i \rvert \le 1$ wherever the example
# lies.
#
# So we give the near examples the absolute loss, also called the L1 loss. In code it is a `tube` with the
# target 0 and the half-width 0. The rest of the twin SVM stays as it is.


# %%
@dataclass
class L1Twin(ts.TwinClassifier):
    """A twin SVM with the absolute loss on the near examples, in place of the squared loss."""

    C: float = 1.0
    ridge: float = 0.1

    def plane(self, near: Rows, far: Rows) -> Problem:
        return tube(near, 0, 0) + self.C * hinge(far, at_least=1) + self.ridge * regulariser()


ours = L1Twin(**settings).fit(X, y)
for C in (0.5, 1, 2):
    both = (kind(**settings | {"C": C}).fit(X, y) for kind in (ts.TWSVM, L1Twin))
    print(f"C = {C:3}:", *(f"{type(m).__name__} {m.score(X_test, y_test):4.0%} " for m in both))

# %% tags=["hide-input"]
# alt: The data with three outliers, twice. The twin SVM's plane has moved towards the outliers. Both planes
#   of the L1 twin run through their classes.
draw(("TWSVM", twin, X, y), ("L1Twin", ours, X, y))

# %% [markdown]
# **Figure 25.3.** The same examples and hyperparameters, with the squared loss (left) and the absolute loss
# (right). With the absolute loss, both planes stay on their classes.
#
# The base class `TwinClassifier` does the rest: it calls `plane` for each class, and predicts the class of
# the nearer plane. It also provides kernels, support for more than two classes, grid search, and saving to a
# file. [Writing a model](reference/writing-a-model.md) lists all that you can change. Before an experiment,
# let the library look for the usual mistakes:

# %%
print(*ts.check_model(L1Twin()), sep="\n")

# %% [markdown]
# ## A fair comparison
#
# We chose the data and the $C$ of Figure 25.3 to suit our model, so that figure is no evidence that the model
# is better. A fair test follows chapters [17](17_tuning.ipynb) and [18](18_friedman_nemenyi.ipynb):
#
# 1. State the claim first. Ours is that the absolute loss is more accurate than the squared loss when some
#    training labels are wrong (*label noise*), since a mislabelled example is an outlier in its class.
# 2. Fix the data sets before seeing any score. We take six small ones.
# 3. Include a *control*, the model that differs only in the new idea. Include a standard model as a baseline
#    too.
# 4. Give every model the same folds and a grid of the same size, and score it on examples that were not used
#    in tuning.
#
# Each model gets three kernel widths and three values of $C$. We run the comparison twice: with the original
# labels, and with a fifth of the training labels changed to another class. The test labels stay correct.


# %%
def with_wrong_labels(X: Matrix, y: Labels, rng: np.random.Generator) -> tuple[Matrix, Labels]:
    classes, codes = np.unique(y, return_inverse=True)
    wrong = rng.choice(len(y), len(y) // 5, replace=False)
    codes[wrong] += rng.integers(1, len(classes), len(wrong))
    return X, classes[codes % len(classes)]


def grid(X: Matrix, y: Labels) -> dict[str, list[float]]:
    width = np.sqrt(X.var(axis=0).sum() / 2)  # eq. 1.16
    return {"sigma": [width, 2 * width, width / 2], "C": [1, 4, 1 / 4]}


models = {"L1Twin": L1Twin(ridge=1.0), "TWSVM": ts.TWSVM(ridge=1.0), "SVC": ts.SVC()}
models = {name: ts.GridSearch(model, prune=False, n_jobs=1) for name, model in models.items()}
names = ["haberman", "heart", "iris", "seeds", "spectf", "wine"]
grids, accuracy, results = dict.fromkeys(models, grid), {}, {}
for case, alter in {"correct labels": None, "20% wrong": with_wrong_labels}.items():
    results[case] = ts.compare(models, names, cv=3, inner_cv=3, grids=grids, alter=alter)
    accuracy[case] = 100 * results[case].table().mean

print(f"{'':15}", *(f"{name:>9}" for name in models), "  Friedman")
for case, table in accuracy.items():
    means = (f"{mean:9.1f}" for mean in table.mean(axis=0))
    print(f"{case:15}", *means, f"  p = {results[case].friedman().p_value:.2f}")

print()
for case, table in accuracy.items():
    gain = table[:, 0] - table[:, 1]
    print(
        f"{case}: ahead of the control on {np.sum(gain > 1e-9)} data sets, behind on {np.sum(gain < -1e-9)}"
    )

# %% tags=["hide-input"]
# alt: For each of six data sets, the accuracy of the L1 twin minus that of the twin SVM, with correct and
#   with wrong labels. Points lie on both sides of zero.
fig, ax = plt.subplots(figsize=(6.0, 3.2))
for j, (case, table) in enumerate(accuracy.items()):
    ax.scatter(table[:, 0] - table[:, 1], names, color=COLOURS[j], marker=MARKERS[j], label=case)
ax.axvline(0, color=GREY, lw=1)
ax.set(xlabel="accuracy of L1Twin minus TWSVM (points)", ylabel="data set")
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# **Figure 25.4.** The accuracy of the new model minus that of its control, in percentage points, by nested
# cross-validation with three outer folds. The differences are small, and have both signs.
#
# **The experiment does not support our claim.** With wrong labels, `L1Twin` is about half a point ahead of
# its control on average. But it is equally far ahead with correct labels. Also, with wrong labels it is
# behind on two of the six data sets, and the ordinary SVM has the highest mean. Neither Friedman test finds a
# significant difference.
#
# This does not show that the models are equal, since a test on six small data sets can detect only a large
# difference. One possible reason for the result is that a mislabelled example lies among the other class, and
# so is much nearer to its plane than the outliers of Figure 25.1 are. That is a new claim, and it needs a new
# experiment. If we changed the data sets or the grid until our model won, the p-value would mean nothing.
#
# ## When not to use it
#
# - **The loss is not convex.** Eq. 25.1 describes only convex losses. A loss that stops growing for large
#   errors is not convex. For such a loss, solve several convex problems in turn (exercise 4).
# - **$C$ is small.** Near zero the absolute loss is steeper than the squared loss. So with a small $C$, the
#   optimum can be $f = 0$, which defines no plane.
# - **The problem has another variable**, such as a sphere's radius or the margin of a ν-model. Derive its
#   dual as in [chapter 5](05_hyperspheres.ipynb), and
#   [give the library that dual](reference/writing-a-model.md#stating-a-dual).
# - **Speed matters, and the data have no outliers.** Eq. 25.8 eliminates the squared losses. A `tube` gives
#   each near example two multipliers with bounds, so the quadratic program of `L1Twin` is larger than that of
#   `TWSVM`.
#
# ## Where we depart from the papers
#
# None of the five papers derives its dual in this way. The method is known as *Fenchel duality*. `L1Twin` is
# an example, and we do not claim that it is new. With the feature norm and a free bias, it is the nonparallel
# SVM, NPSVM, with a tube of width 0. Search the literature before you give a model a name.
#
# ## Try it
#
# The explorer accepts your own models too. Here are the twin SVM (left) and our `L1Twin` (right). Class A has
# two outliers, at the bottom right.

# %% tags=["explorer"]
twins = ts.TWSVM(kernel="linear", C=0.5), L1Twin(kernel="linear", C=0.5)
ts.explore(twins, preset="outliers", controls=["C", "ridge"])

# %% [markdown]
# 1. Delete the two outliers, and watch the plane of class A. On the left it turns by more than 20°. On the
#    right it hardly moves, because the outliers had little effect on it.
# 2. Press "Reset", and lower `C` on the right to 0.05. Both functions become constant, so there is no plane,
#    and the training accuracy falls to 50%. The twin SVM still works with this `C`.
# 3. Press "Reset", and open "Write your own twin", which holds the code of `L1Twin`. Replace
#    `tube(near, 0, 0)` by `tube(near, 0, 0.2)`, and press "Run". Near examples strictly inside the tube now
#    have no loss, so the number of support vectors falls.

# %% tags=["hide-input"]
# A check of the three suggestions.
points = ts.explore(preset="outliers")
typical = points.X[:, 1] > -2
assert np.sum(~typical) == 2
turns = []
for model in twins:
    normals = [model.fit(points.X[rows], points.y[rows]).weights_[:, 0] for rows in (typical, slice(None))]
    turns.append(np.ptp([np.degrees(np.arctan(w[0] / w[1])) for w in normals]))
assert turns[0] > 20 and turns[1] < 2

first, second = twins[1].class_rows(points.X, points.y)
for near, far in (first, second), (second, first):
    assert np.allclose(L1Twin(C=0.05).plane(near, far).solve().weights, 0, atol=1e-6)
assert ts.TWSVM(kernel="linear", C=0.05).fit(points.X, points.y).score(points.X, points.y) > 0.95


class TubeTwin(L1Twin):
    def plane(self, near: Rows, far: Rows) -> Problem:
        return tube(near, 0, 0.2) + self.C * hinge(far, at_least=1) + self.ridge * regulariser()


assert len(TubeTwin(kernel="linear", C=0.5).fit(points.X, points.y).support_) < len(twins[1].support_) - 10

# %% [markdown]
# ## Summary
#
# - Four numbers describe a loss: its target, the two bounds of its multiplier, and a diagonal entry.
# - Every sum of such losses and a regulariser has the same form of dual problem.
# - The norm decides the Gram matrix $G$. A free bias adds the equality constraint $\sum_i \beta_i = 0$.
# - Squared losses are eliminated by a Schur complement (eq. 25.8).
# - Bounds on a multiplier limit the weight of one example. Only an experiment with a control can show whether
#   that improves accuracy.
#
# A loss as a maximum (eq. 25.1):
#
# $$
# \operatorname{loss}(f) = \max_{l \le \beta \le u} \; \beta (t - f) - \tfrac{s}{2} \beta^2.
# $$
#
# The common dual problem (eq. 25.6):
#
# $$
# \begin{gathered}
# \min_{l \le \beta \le u} \; \tfrac12 \beta^\top M \beta - t^\top \beta, \\
# M = G/\varepsilon + \operatorname{diag}(s).
# \end{gathered}
# $$
#
# The solution of the primal problem (eq. 25.5):
#
# $$
# z = \Phi^\top \beta / \varepsilon, \qquad f = G\beta / \varepsilon.
# $$
#
# ## Quick questions
#
# **Question 1.** What are the bounds on the multiplier of the loss $3 \max(0, f - 2)$?
#
# <details>
# <summary>Answer</summary>
#
# $-3 \le \beta \le 0$.
#
# </details>

# %% [markdown]
# **Question 2.** Which part of eq. 25.6 changes if you replace the coefficient norm by the feature norm?
#
# <details>
# <summary>Answer</summary>
#
# Only $G$.
#
# </details>

# %% [markdown]
# **Question 3.** Why does LSTSVM need no solver for quadratic programs?
#
# <details>
# <summary>Answer</summary>
#
# All its losses are squared, so no multiplier has a bound, and the dual problem is a linear system.
#
# </details>

# %% [markdown]
# **Question 4.** Why is `TWSVM` a better control for `L1Twin` than `SVC` is?
#
# <details>
# <summary>Answer</summary>
#
# It differs only in the loss on the near examples, so no other part of the model can cause a difference in
# accuracy.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** Which loss does eq. 25.1 give for $t = 0$, $s = 1$ and $-1 \le \beta \le 1$?
#
# <details>
# <summary>Solution</summary>
#
# The best $\beta$ is $-f$, clipped to the bounds. For $\lvert f \rvert \le 1$ the loss is $\tfrac12 f^2$, and
# beyond that it is $\lvert f \rvert - \tfrac12$. This is the *Huber loss*: squared for small errors, and with
# a bounded slope for large ones.
#
# </details>

# %% tags=["solution"]
# Solution 1
f, beta = np.linspace(-2, 2, 81), candidates.clip(-1, 1)[:, None]
huber = np.where(np.abs(f) <= 1, f**2 / 2, np.abs(f) - 1 / 2)
assert np.allclose((-beta * f - beta**2 / 2).max(axis=0), huber)

# %% [markdown]
# **Exercise 2.** In the case by hand with the absolute loss, multiply that loss by 0.1. Find $\beta$, $w$ and
# $b$.
#
# <details>
# <summary>Solution</summary>
#
# The bounds of $\beta_1$ are now $\pm 0.1$, so it stops at $-0.1$. The gradient in $\beta_2$ is zero when
# $-0.1 + 5\beta_2 = 1$, so $\beta_2 = 0.22$. Then $w = 0.44$ and $b = 0.12$. The gradient in $\beta_1$ is
# $0.12 > 0$, as the KKT conditions require at a lower bound.
#
# </details>

# %% tags=["solution"]
# Solution 2
near, far = ts.TWSVM(kernel="linear").class_rows([[0], [2]], [0, 1])
plane = (0.1 * tube(near, 0, 0) + hinge(far, at_least=1) + regulariser()).solve()
assert np.allclose([*plane.weights, plane.bias], [0.44, 0.12])

# %% [markdown]
# **Exercise 3.** Write a twin with the pinball loss on the far examples. Which model is it at $\tau = 0$?
# What happens to the number of support vectors when $\tau > 0$?
#
# <details>
# <summary>Solution</summary>
#
# At $\tau = 0$ it is the twin SVM. There an example beyond the margin has its multiplier at the lower
# bound, 0. With $\tau > 0$ that bound is $-\tau C$, so such an example is a support vector too. The model is
# no longer sparse.
#
# </details>


# %% tags=["solution"]
# Solution 3
@dataclass
class PinballTwin(ts.TWSVM):
    tau: float = 0.5

    def plane(self, near: Rows, far: Rows) -> Problem:
        return squares(near) + self.C * hinge(far, at_least=1, tau=self.tau) + self.ridge * regulariser()


plain, pinball = (PinballTwin(tau=tau, **settings).fit(X, y) for tau in (0, 0.5))
assert np.allclose(plain.function_values(X), twin.function_values(X))
assert len(plain.support_) < len(pinball.support_) == len(X)

# %% [markdown]
# **Exercise 4.** The absolute loss limits an outlier's multiplier, but does not make it zero. Write a model
# that fits an L1 plane, removes the tenth of the near examples that lie farthest from it, and then fits the
# plane of the twin SVM to the rest.
#
# <details>
# <summary>Solution</summary>
#
# Override `fit_plane`, and solve twice. The first plane shows which examples are outliers. On our data the
# test accuracy is within one percentage point of that of the twin SVM fitted without the outliers.
#
# </details>


# %% tags=["solution"]
# Solution 4
@dataclass
class TrimmedTwin(L1Twin):
    def fit_plane(self, near: Rows, far: Rows) -> Function:
        distances = np.abs(self.solve(self.plane(near, far))(near))
        kept = near[np.argsort(distances)[: len(near) - len(near) // 10]]
        return self.solve(squares(kept) + self.C * hinge(far, at_least=1) + self.ridge * regulariser())


trimmed = TrimmedTwin(**settings).fit(X, y)
assert abs(trimmed.score(X_test, y_test) - clean.score(X_test, y_test)) < 0.01

# %% [markdown]
# ## References
#
# - [Boyd and Vandenberghe (2004)](references.md#boyd-2004) treat conjugate functions and their role in
#   duality.
# - [Jayadeva and others (2007)](references.md#jayadeva-2007) introduced the twin SVM.
# - [Cawley and Talbot (2010)](references.md#cawley-2010) and [Demšar (2006)](references.md#demsar-2006) give
#   the rules of a fair comparison.
