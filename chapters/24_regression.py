# %% [markdown]
# # 24. Regression
#
# So far every model has predicted a class. In *regression*, the *target* $y_i$ of an example is a number,
# such as a length or a mass. This chapter adapts the SVM and the twin SVM to that task. As before, each
# training example is a row of `X`.
#
# ## What you will learn
#
# - How a loss that ignores small errors gives a model that is sparse and robust to outliers.
# - How to derive the dual problems of *support vector regression* (SVR) and of *twin SVR* (TSVR).
# - Why their hyperparameters depend on the units of the target.
# - How to measure and compare regression models by R², RMSE and MAE.
#
# You need: chapters [2](02_duality.ipynb), [3](03_soft_margin.ipynb) and [6](06_twin_planes.ipynb). The
# experiment also uses chapters [17](17_tuning.ipynb) and [18](18_friedman_nemenyi.ipynb).

# %%
from functools import partial

import matplotlib.pyplot as plt
import numpy as np

import twinsphere as ts
from twinsphere import plots
from twinsphere.arrays import Matrix, Vector
from twinsphere.kernels import gaussian
from twinsphere.plots.style import COLOURS, GREY, use_style
from twinsphere.primal import Problem, Rows, regulariser, squares
from twinsphere.solvers.exact import solve_qp
from twinsphere.solvers.hessians import Dense
from twinsphere.solvers.problem import QP

use_style()

# %% [markdown]
# ## Least squares is sensitive to outliers
#
# The usual way to fit a function $f(x) = w^\top \varphi(x) + b$ is to minimise the sum of the squared
# *residuals* $r_i = y_i - f(x_i)$, plus a regulariser $\lVert w \rVert^2$. With a kernel this is called
# *kernel ridge regression*. We try it on a sine curve with noise, in which three examples are *outliers*:
# their targets are far too large. In the code, the class `KernelRidge` states this objective, and the library
# minimises it. [Chapter 25](25_design_your_own_twin.ipynb) explains how.

# %%
rng = np.random.default_rng(0)
m, sigma = 60, 1.0
X = np.sort(rng.uniform(-4, 4, size=(m, 1)), axis=0)
y = np.sin(X[:, 0]) + rng.normal(0, 0.15, m)
corrupted = y + 4 * np.isin(np.arange(m), [20, 22, 45])
line = np.linspace(-4, 4, 200)[:, None]
truth = np.sin(line[:, 0])


class KernelRidge(ts.Regressor):
    def primal(self, rows: Rows) -> Problem:
        return regulariser("feature", bias=False) + squares(rows, rows.y)


regressors = {
    "least squares": KernelRidge(sigma=sigma),
    "SVR": ts.SVR(C=1.0, epsilon=0.2, sigma=sigma),
}
for name, model in regressors.items():
    clean, wrong = (model.fit(X, t).predict(line) for t in (y, corrupted))
    print(f"{name}: mean distance from the sine curve")
    print(f"  {ts.mae(truth, clean):.2f} without the outliers, {ts.mae(truth, wrong):.2f} with them")

# %% tags=["hide-input"]
# alt: Points along a sine curve, with three far above it. The least-squares
#   curve bends up towards the three, and the SVR curve stays on the sine.
fig, ax = plt.subplots(figsize=(6, 3.4))
ax.scatter(X, corrupted, s=14, color=GREY)
ax.plot(line, truth, ":", color="black", label="sine curve")
for (name, model), colour, style in zip(regressors.items(), COLOURS[1::-1], ["--", "-"]):
    ax.plot(line, model.predict(line), style, color=colour, label=name)
ax.set(xlabel="$x$", ylabel="$y$")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 24.1.** Three outliers pull the least-squares curve away from the other examples. They hardly move
# SVR.
#
# Figure 24.1 shows the first weakness of least squares. The slope of the squared loss grows with the
# residual, so the example with the largest error has the most influence. There is a second weakness. In the
# solution, each example's coefficient is proportional to its residual. Almost no residual is zero, so the
# model must store almost every example.
#
# ## A tube around the function
#
# SVR changes the loss. A residual of size at most $\delta$ has no loss, and beyond that the loss grows
# linearly:
#
# $$
# \operatorname{loss}(r) = \max(0,\, \lvert r \rvert - \delta). \tag{24.1}
# $$
#
# The examples with no loss lie in a *tube* of half-width $\delta$ around $f$. Most texts write $\varepsilon$
# for $\delta$, and call eq. 24.1 the *ε-insensitive loss*. The library's parameter is also called `epsilon`.
# We write $\delta$, because in this book $\varepsilon$ is the regularisation parameter.

# %% tags=["hide-input"]
# alt: On the left, a parabola and a loss that is flat near zero and then linear.
#   On the right, a curve in a band. The points on or outside the band are circled.
svr = ts.SVR(C=1.0, epsilon=0.2, sigma=sigma).fit(X, y)
fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3.3), width_ratios=[2, 3])
r = np.linspace(-3, 3, 121)
left.plot(r, r**2 / 2, "--", color=COLOURS[1], label="squared")
left.plot(r, np.maximum(0, abs(r) - 0.5), color=COLOURS[0], label="δ = 0.5")
left.set(xlabel="residual $r$", ylabel="loss")
left.legend(loc="upper center", handlelength=1.2, frameon=False)
plots.regression_fit(svr, X, y, right, support_vectors=True)
plt.show()

# %% [markdown]
# **Figure 24.2.** Left: the squared loss and the ε-insensitive loss. Right: SVR with $\delta = 0.2$ on the
# data without outliers. The model needs only the circled examples.
#
# ## The dual of SVR
#
# With the loss of eq. 24.1 in place of the hinge loss, the SVM's problem (eq. 3.4) becomes
#
# $$
# \begin{aligned}
# \min_{w,\, b} \quad & \tfrac12 \lVert w \rVert^2 \\
# & + C \sum_i \max\bigl(0,\, \lvert y_i - f(x_i) \rvert - \delta\bigr).
# \end{aligned}
# \tag{24.2}
# $$
#
# The loss is a sum of two hinge losses, one for each side of the tube. So give each example two slack
# variables $\xi_i^+, \xi_i^- \ge 0$, with the constraints $r_i \le \delta + \xi_i^+$ and
# $-r_i \le \delta + \xi_i^-$. The sum in eq. 24.2 becomes $\sum_i (\xi_i^+ + \xi_i^-)$. Let
# $\alpha_i^\pm \ge 0$ be the Lagrange multipliers of these constraints, and $\beta_i^\pm \ge 0$ those of
# $\xi_i^\pm \ge 0$. Write $v_i = \alpha_i^+ - \alpha_i^-$. After we collect its terms, the Lagrangian is
#
# $$
# \begin{aligned}
# \mathcal{L} &= \tfrac12 \lVert w \rVert^2 + \sum_i v_i \bigl(y_i - f(x_i)\bigr) \\
# &\quad {} - \delta \sum_i (\alpha_i^+ + \alpha_i^-) \\
# &\quad {} + \sum_{i,\, \pm} \xi_i^\pm (C - \alpha_i^\pm - \beta_i^\pm).
# \end{aligned}
# \tag{24.3}
# $$
#
# Set its derivatives to zero. The derivative in $w$ gives $w = \sum_i v_i \varphi(x_i)$, and the one in $b$
# gives $\sum_i v_i = 0$. Those in the slack variables give $\alpha_i^\pm = C - \beta_i^\pm \le C$, so the
# last line of eq. 24.3 is zero. The first two results also give
# $\sum_i v_i f(x_i) = \lVert w \rVert^2 = v^\top K v$, where $K$ is the kernel matrix. We maximise what
# remains of the Lagrangian, or equivalently minimise its negative:
#
# $$
# \begin{aligned}
# \min_{\alpha^+,\, \alpha^-} \quad & \tfrac12 v^\top K v - y^\top v \\
# & + \delta\, e^\top (\alpha^+ + \alpha^-) \\
# \text{subject to} \quad & 0 \le \alpha^\pm \le C, \quad e^\top v = 0.
# \end{aligned}
# \tag{24.4}
# $$
#
# Here $e$ is a vector of ones. This is a quadratic program (QP) in $2m$ variables, for $m$ examples. The
# prediction is $f(x) = \sum_i v_i k(x_i, x) + b$.
#
# The KKT conditions say where each example lies. By complementary slackness, a positive $\alpha_i^\pm$ makes
# its constraint an equality. And $\alpha_i^\pm < C$ means $\beta_i^\pm > 0$, which makes the slack variable
# zero. For $\delta > 0$ an example cannot be on both sides of the tube, so at most one of its two multipliers
# is positive. Hence
#
# $$
# \begin{aligned}
# v_i = 0 \;&\Rightarrow\; \lvert r_i \rvert \le \delta, \\
# 0 < \lvert v_i \rvert < C \;&\Rightarrow\; r_i = \delta \operatorname{sign} v_i, \\
# \lvert v_i \rvert = C \;&\Rightarrow\; r_i \operatorname{sign} v_i \ge \delta.
# \end{aligned}
# \tag{24.5}
# $$
#
# This removes both weaknesses of least squares. An example strictly inside the tube has $v_i = 0$, so the
# model is *sparse*: it needs only the examples with $v_i \ne 0$, the *support vectors*. And
# $\lvert v_i \rvert$ never exceeds $C$, however wrong the target is, so the model is *robust* to outliers.
# The middle case is that of the *free* support vectors. They lie exactly on the edge of the tube, which
# determines $b$.
#
# ### A case by hand
#
# Take the linear kernel, $\delta = 0.5$, $C = 10$, and the three points $(x, y) = (0, 0)$, $(1, 1.6)$ and
# $(2, 3)$. Among the lines within 0.5 of the first and last points, the one with the smallest slope passes
# through $(0, 0.5)$ and $(2, 2.5)$. So $w = 1$ and $b = 0.5$. The middle point has the residual 0.1, so
# $v_2 = 0$. From $w = \sum_i v_i x_i = 2 v_3$ and $\sum_i v_i = 0$ we get $v = (-0.5, 0, 0.5)$. This
# satisfies eq. 24.5, so it is the optimum.

# %%
small = ts.SVR(C=10, epsilon=0.5, kernel="linear").fit([[0], [1], [2]], [0, 1.6, 3])
assert np.allclose([small.weights_.item(), small.intercept_.item()], [1, 0.5])
assert small.support_.tolist() == [0, 2] and np.allclose(small.dual_coef_, [-0.5, 0.5])

# %% [markdown]
# ### In plain NumPy
#
# > **Algorithm 24.1. Support vector regression**
# >
# > *Input:* the examples and their targets $y$, a kernel, $C$ and $\delta$. *Output:* the function $f$.
# >
# > 1. Compute the kernel matrix $K$.
# > 2. Solve eq. 24.4, and set $v = \alpha^+ - \alpha^-$.
# > 3. For each example with $0 < \lvert v_i \rvert < C$, compute
# >    $y_i - (Kv)_i - \delta \operatorname{sign} v_i$. By eq. 24.5 each of these numbers equals $b$. Take
# >    their mean, to reduce rounding errors.
# > 4. Predict $f(x) = \sum_i v_i k(x_i, x) + b$.
#
# [Our solver](31_inside_the_solver.ipynb) accepts an equality constraint only if it fixes the sum of the
# variables. So we give it the variables $(\alpha^+; -\alpha^-)$, whose sum is $e^\top v$.


# %%
def fit_svr(K: Matrix, y: Vector, C: float, delta: float) -> tuple[Vector, float]:
    """The coefficients v and the bias b. Some example must lie on the tube's edge."""
    m = len(y)
    hessian, linear = np.block([[K, K], [K, K]]), np.append(y - delta, y + delta)
    lower, upper = np.repeat([0, -C], m), np.repeat([C, 0], m)
    both = solve_qp(QP(Dense(hessian), linear, lower, upper, totals=(0.0,))).x
    v = both[:m] + both[m:]
    on_edge = (abs(v) > 1e-9) & (abs(v) < C - 1e-9)
    return v, (y - K @ v - delta * np.sign(v))[on_edge].mean()


C, delta, K = 1.0, 0.2, gaussian(X, X, sigma)
v, b = fit_svr(K, y, C, delta)
assert np.allclose(gaussian(line, X, sigma) @ v + b, svr.predict(line), atol=1e-6)

# Eq. 24.5, and a duality gap of zero between eqs. 24.2 and 24.4.
excess = abs(y - K @ v - b) - delta
inside, outside = excess < -1e-6, excess > 1e-6
assert np.allclose(v[inside], 0) and np.allclose(abs(v[outside]), C)
primal = v @ K @ v / 2 + C * np.maximum(0, excess).sum()
assert np.isclose(primal, y @ v - v @ K @ v / 2 - delta * abs(v).sum())
print(f"{inside.sum()} examples inside, {outside.sum()} outside, {len(svr.support_)} support vectors")

# %% [markdown]
# The library's [`svr.py`](../lib/twinsphere/models/regression/svr.py) states only the primal problem, and the
# library derives the dual from it. The two terms are those of eq. 24.2. `bias=False` leaves $b$ out of the
# regulariser, and `tube` sums the loss of eq. 24.1 over the examples.

# %%
ts.show_source(ts.SVR.primal)

# %% [markdown]
# ## Twin SVR
#
# The twin SVM replaces one large QP by two smaller ones. Twin SVR does the same with the two sides of the
# tube. It fits a *lower bound* $f_1$ and an *upper bound* $f_2$ separately, and predicts their mean.
#
# The lower bound stays near the shifted targets $t = y - \delta e$ in the least-squares sense, and has a
# hinge loss where it rises above them. As in chapter 6, write $f_1(x) = \sum_i v_i k(x_i, x) + b$, and
# regularise the coefficients $v$ with the parameter $\varepsilon$:
#
# $$
# \begin{aligned}
# \min_{v,\, b} \quad & \tfrac12 \sum_i \bigl(f_1(x_i) - t_i\bigr)^2 + \tfrac{\varepsilon}{2} \lVert v
# \rVert^2 \\ & + C \sum_i \max\bigl(0,\, f_1(x_i) - t_i\bigr).
# \end{aligned}
# \tag{24.6}
# $$
#
# The upper bound is symmetric to it. It stays near $y + \delta e$, and has a hinge loss where it falls below.
#
# To find the dual, let $f$ be the vector of the values $f_1(x_i)$. Each hinge loss $C \max(0, u)$ is the
# maximum of $\alpha u$ over $0 \le \alpha \le C$. So the sum of these losses is the maximum of
# $\alpha^\top (f - t)$ over the vectors with $0 \le \alpha \le C$. As in chapter 2, we may minimise over $v$
# and $b$ first, and maximise over $\alpha$ afterwards. For a fixed $\alpha$, complete the square:
#
# $$
# \begin{aligned}
# & \tfrac12 \lVert f - t \rVert^2 + \alpha^\top (f - t) \\
# & \quad = \tfrac12 \lVert f - (t - \alpha) \rVert^2 - \tfrac12 \lVert \alpha \rVert^2.
# \end{aligned}
# $$
#
# So the minimisation over $v$ and $b$ is a ridge regression (regularised least squares) with the targets
# $t - \alpha$. Let $S = [K \;\; e]$, and let $D$ be the identity matrix with its last 1 set to 0, since $b$
# is not regularised. Setting the gradient to zero gives $(v; b) = Z(t - \alpha)$ with
# $Z = (S^\top S + \varepsilon D)^{-1} S^\top$, and so $f = H(t - \alpha)$ with $H = SZ$.
#
# Next we need the value of this minimum. Multiply the equation
# $(S^\top S + \varepsilon D)(v; b) = S^\top (t - \alpha)$ from the left by $(v; b)^\top$. This gives
# $\lVert f \rVert^2 + \varepsilon \lVert v \rVert^2 = f^\top (t - \alpha)$. With that and
# $f = H(t - \alpha)$, the completed square plus the regulariser becomes
# $\tfrac12 (t - \alpha)^\top (I - H)(t - \alpha) - \tfrac12 \lVert \alpha \rVert^2$. Expand it, drop the term
# without $\alpha$, and change the sign. This leaves $\tfrac12 \alpha^\top H \alpha + \alpha^\top (I - H) t$
# to be minimised. The bias $b$ alone fits constant targets exactly, so $(I - H)e = 0$, and we can replace $t$
# by $y$:
#
# $$
# \begin{aligned}
# \min_\alpha \quad & \tfrac12 \alpha^\top H \alpha + \alpha^\top (I - H) y \\
# \text{subject to} \quad & 0 \le \alpha \le C.
# \end{aligned}
# \tag{24.7}
# $$
#
# This QP has $m$ variables and no equality constraint. For the upper bound, change the sign of $y$.
#
# > **Algorithm 24.2. Twin support vector regression**
# >
# > *Input:* the examples and their targets $y$, a kernel, $C$, $\delta$ and $\varepsilon$. *Output:* the
# > bounds $f_1$ and $f_2$, and the prediction.
# >
# > 1. Compute $Z$ and $H$. Both bounds use them.
# > 2. Solve eq. 24.7 for $\alpha$. The lower bound has $(v; b) = Z(y - \delta e - \alpha)$.
# > 3. Solve eq. 24.7 with $-y$ in place of $y$, for $\alpha'$. The upper bound has
# >    $(v; b) = Z(y + \delta e + \alpha')$.
# > 4. Predict $\tfrac12 \bigl(f_1(x) + f_2(x)\bigr)$.


# %%
def fit_tsvr(K: Matrix, y: Vector, C: float, delta: float, ridge: float) -> Matrix:
    """(v; b) of the lower and of the upper bound, as two columns."""
    m = len(y)
    S, D = np.column_stack([K, np.ones(m)]), np.diag(np.append(np.ones(m), 0))
    Z = np.linalg.solve(S.T @ S + ridge * D, S.T)
    H, bounds = S @ Z, []
    for side in -1, 1:
        problem = QP(Dense((H + H.T) / 2), side * (y - H @ y), np.zeros(m), np.full(m, C))
        bounds.append(Z @ (y + side * (delta + solve_qp(problem).x)))
    return np.column_stack(bounds)


z = fit_tsvr(K, y, C=0.5, delta=0.1, ridge=0.1)
twin = ts.TSVR(C=0.5, epsilon=0.1, ridge=0.1, sigma=sigma).fit(X, y)
bounds = gaussian(line, X, sigma) @ z[:-1] + z[-1]
assert np.allclose(bounds, twin.function_values(line), atol=1e-6)

# %% [markdown]
# In the library's [`tsvr.py`](../lib/twinsphere/models/regression/tsvr.py), `lower` is eq. 24.6, and `upper`
# is the problem of the upper bound.

# %%
ts.show_source(ts.TSVR.primals)

# %% [markdown]
# Note that $\delta$ does not occur in eq. 24.7. It moves the two bounds apart by equal amounts, so it has no
# effect on the prediction, and needs no tuning.
#
# Unlike the edges of SVR's tube, the bounds need not be parallel. But eq. 24.6 contains a squared loss, so
# twin SVR has both weaknesses of least squares (Figure 24.3).

# %% tags=["hide-input"]
# alt: On the left, a band that is a little wider where the noise is
#   large. On the right, a band that bends up towards three outliers.
uneven = np.sin(X[:, 0]) + (y - np.sin(X[:, 0])) * (X[:, 0] + 4.5) / 2
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.3))
for ax, target, title in zip(axes, (uneven, corrupted), ("Growing noise", "Outliers")):
    plots.regression_fit(twin.fit(X, target), X, target, ax).set(title=title)
plt.show()
widths = np.diff(twin.fit(X, uneven).function_values(line))
print(f"Mean width: {widths[:100].mean():.2f} for x < 0, {widths[100:].mean():.2f} for x > 0.")
distance = ts.mae(truth, twin.fit(X, corrupted).predict(line))
print(f"With the outliers, TSVR is {distance:.2f} from the sine curve.")
print(f"It stores {len(twin.basis_)} of the {m} examples.")

# %% [markdown]
# **Figure 24.3.** Twin SVR. Left: the noise grows from left to right. The bounds move apart, but much less
# than the examples do. Right: the outliers pull both bounds.
#
# ## Measuring a regression model
#
# Three measures are common. On $m$ test examples with the residuals $r_i$ and the mean target $\bar y$,
#
# $$
# \begin{aligned}
# \text{RMSE} &= \sqrt{\tfrac1m \textstyle\sum_i r_i^2}, \\
# \text{MAE} &= \tfrac1m \textstyle\sum_i \lvert r_i \rvert, \\
# R^2 &= 1 - \frac{\sum_i r_i^2}{\sum_i (y_i - \bar y)^2}.
# \end{aligned}
# \tag{24.8}
# $$
#
# The *root mean squared error* and the *mean absolute error* have the units of $y$, and lower is better. A
# few large errors raise the RMSE much more than the MAE. The *coefficient of determination* $R^2$ has no
# units. It is 1 for exact predictions, 0 for always predicting $\bar y$, and negative for anything worse. On
# the same examples, $R^2$ and the RMSE put models in the same order. In the library they are `ts.rmse`,
# `ts.mae` and `ts.r2`.
#
# ## The units of the target
#
# A classifier's labels are always $\pm 1$, so one default for $C$ suits many problems. A target can have any
# size. Multiply $y$ by $s$ in eq. 24.2. To get the same fit in the new units, $w$, $b$ and $\delta$ must be
# multiplied by $s$. The first term then grows by $s^2$ and the sum by $s$, so $C$ must be multiplied by $s$
# too. Both $C$ and $\delta$ have the units of $y$, and the same holds in eq. 24.6.
#
# The library's default for both hyperparameters is therefore `"scale"`. For SVR it sets $C$ to the standard
# deviation of the training targets, and $\delta$ to a tenth of that. The default grids are in the same unit.
# A number that you give is used as it is, as in LIBSVM. Here we predict the mass of a penguin in three units.

# %%
penguins = ts.load_dataset("penguins")
train, test = np.split(np.random.default_rng(0).permutation(len(penguins.y)), 2)
rows = ts.Standardizer().fit(penguins.X[train]).transform(penguins.X)
print("Test R²      C=1, epsilon=0.1   the defaults")
for unit, grams in {"grams": 1, "kilograms": 1e3, "tonnes": 1e6}.items():
    mass = penguins.y / grams
    fixed, scaled = (
        model.fit(rows[train], mass[train]).score(rows[test], mass[test])
        for model in (ts.SVR(C=1, epsilon=0.1), ts.SVR())
    )
    print(f"{unit:12} {fixed:z16.2f} {scaled:14.2f}")

# %% [markdown]
# In grams, $C = 1$ is far too small for $f$ to reach the targets. In tonnes, the tube contains every example.
# In both cases the fixed values give an almost constant function.
#
# ## Experiment: five real data sets
#
# We compare the two models, and a linear SVR, on the five
# [bundled regression data sets](reference/datasets.md#for-regression). To keep the run short, we take 200
# random examples of each. We score each model by nested cross-validation ([chapter 17](17_tuning.ipynb)).
# Each searches its default grid over the kernel width, if it has one, and over one hyperparameter that
# controls the regularisation: $C$ for SVR, and `ridge` for TSVR. The other hyperparameters keep their
# defaults.

# %%
datasets = {}
for name in ts.dataset_names("regression"):
    data = ts.load_dataset(name)
    chosen = np.random.default_rng(0).permutation(len(data.y))[:200]
    datasets[name] = data.X[chosen], data.y[chosen]
models = {"linear SVR": ts.SVR(kernel="linear"), "SVR": ts.SVR(), "TSVR": ts.TSVR()}


def small_grid(model: ts.Regressor, X: Matrix, y: Vector) -> dict[str, list[float]]:
    tuned = ["sigma", "ridge" if isinstance(model, ts.TSVR) else "C"]
    return {name: values for name, values in model.default_grid(X, y).items() if name in tuned}


grids = {name: partial(small_grid, model) for name, model in models.items()}
result = ts.compare(models, datasets, cv=3, inner_cv=3, grids=grids, progress=False)

print(f"{'R²':10}" + "".join(f"{name:>12}" for name in models))
for name, scores in zip(datasets, result.table("r2").mean):
    print(f"{name:10}" + "".join(f"{score:12.2f}" for score in scores))
print("Friedman's test finds a difference:", result.friedman().significant)

# %% tags=["hide-input"]
# alt: Predicted against true strength of concrete, in two panels. The points lie
#   closer to the diagonal for the Gaussian kernel than for the linear one.
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.4), sharex=True, sharey=True)
for ax, name in zip(axes, ("linear SVR", "SVR")):
    [(true, predicted)] = result.outcomes["concrete", name, "nested"]
    ax.scatter(true, predicted, s=10, color=GREY)
    ax.axline((0, 0), slope=1, color=COLOURS[0])
    ax.set(title=f"{name}: RMSE {ts.rmse(true, predicted):.1f}", xlabel="true strength (MPa)")
axes[0].set(ylabel="predicted strength (MPa)")
plt.show()

# %% [markdown]
# **Figure 24.4.** Predictions for the test examples of `concrete`. An exact prediction lies on the diagonal.
# The Gaussian kernel (right) has smaller errors than the linear kernel (left).
#
# The Gaussian (RBF) kernel helps most on `concrete` (Figure 24.4) and `auto-mpg`, and little or not at all on
# the other three data sets. SVR and TSVR are close on four of the five, and five data sets are too few for
# Friedman's test to detect a difference. But on `engel`, which relates a household's spending on food to its
# income, TSVR is hardly better than predicting the mean. Let us look at its largest error.

# %%
[(true, predicted)] = result.outcomes["engel", "TSVR", "nested"]
worst = abs(true - predicted).argmax()
income, spending = datasets["engel"]
assert true[worst] == spending[income.argmax()]
assert income.max() > 1.9 * np.sort(income[:, 0])[-2]
print(f"true {true[worst]:.0f}, predicted {round(predicted[worst], -2):.0f}")
rest = np.arange(len(true)) != worst
print(f"R² on the other examples: {ts.r2(true[rest], predicted[rest]):.2f}")

# %% [markdown]
# One household has about twice the income of any other. When it is a test example, the model must
# *extrapolate*, that is, predict outside the range of its training examples. It predicts that the household
# spends a negative amount. The inner folds contained no such example, so the grid search could not detect
# this risk. One squared error then dominates the $R^2$ of the whole data set. Always look at the residuals,
# and not only at a score.
#
# ## Limits, and departures from the sources
#
# - With the Gaussian kernel, $f$ can change quickly just outside the range of the training examples, and
#   further out it tends to the constant $b$. Do not use it to extrapolate.
# - SVR is robust to wrong targets. It has no such protection against wrong features.
# - Neither the tube nor the bounds are a *prediction interval*: they do not contain a known fraction of new
#   examples.
# - We did not have Peng's paper. Eq. 24.6 follows public implementations of it, which add a very small
#   multiple of $I$ to $S^\top S$ so that it can be inverted. Our regularisation parameter is a hyperparameter
#   to tune, and it does not apply to $b$. Otherwise, adding a constant to the targets would change the shape
#   of the fit. We also use one $\delta$ for both bounds.
#
# ## Try it
#
# What does the tube do? Here are SVR (left) and twin SVR (right) on a noisy sine curve. The control `epsilon`
# is our $\delta$. Once it is running, the explorer reports the number of support vectors and the training
# $R^2$. For twin SVR it counts the examples with a non-zero multiplier in eq. 24.7, but that model stores all
# the examples.

# %% tags=["explorer"]
svr_and_twin = ts.SVR(C=1, epsilon=0.3, sigma=1), ts.TSVR(C=1, epsilon=0.3, sigma=1)
ts.explore(svr_and_twin, preset="wave", controls=["epsilon", "C", "sigma"])

# %% [markdown]
# 1. On the left, lower `epsilon` to 0, and then raise it to 1. At 0, every example is a support vector. At 1,
#    only a few are, and the curve is too flat.
# 2. Do the same on the right. The two bounds move, but the curve between them and its $R^2$ do not change.
# 3. Press "Reset", and add four examples near the top edge, above the lowest part of the curve. The curve of
#    twin SVR rises towards these outliers several times as far as that of SVR.

# %% tags=["hide-input"]
# A check of the three suggestions.
wave = ts.explore(preset="wave")
narrow, wide = (ts.SVR(C=1, epsilon=width, sigma=1).fit(wave.X, wave.y) for width in (0, 1))
assert len(narrow.support_) == len(wave.y) and len(wide.support_) < 8 and wide.score(wave.X, wave.y) < 0.7
narrow, wide = (ts.TSVR(C=1, epsilon=width, sigma=1).fit(wave.X, wave.y) for width in (0, 1))
assert np.allclose(narrow.predict(wave.X), wide.predict(wave.X), atol=1e-6)
more = np.vstack([wave.X, [[-1.2], [-1.1], [-0.9], [-0.8]]]), np.append(wave.y, [2.7] * 4)
rises = [fit.fit(*more).predict([[-1]]) - fit.fit(wave.X, wave.y).predict([[-1]]) for fit in svr_and_twin]
assert rises[1] > 3 * abs(rises[0])

# %% [markdown]
# ## Summary
#
# - SVR uses the ε-insensitive loss. Its dual problem is one QP in $2m$ variables.
# - Examples strictly inside the tube have $v_i = 0$, and all have $\lvert v_i \rvert \le C$ (eq. 24.5). So
#   SVR is sparse, and robust to outliers.
# - Twin SVR fits two bounds, each by a QP in $m$ variables, and predicts their mean. It is neither sparse nor
#   robust.
# - $C$, $\delta$, the RMSE and the MAE have the units of the target. $R^2$ has no units (eq. 24.8).
#
# The ε-insensitive loss (eq. 24.1):
#
# $$
# \operatorname{loss}(r) = \max(0,\, \lvert r \rvert - \delta).
# $$
#
# The dual problem of SVR, with $v = \alpha^+ - \alpha^-$ (eq. 24.4):
#
# $$
# \begin{aligned}
# \min_{\alpha^+,\, \alpha^-} \quad & \tfrac12 v^\top K v - y^\top v \\
# & + \delta\, e^\top (\alpha^+ + \alpha^-) \\
# \text{subject to} \quad & 0 \le \alpha^\pm \le C, \quad e^\top v = 0.
# \end{aligned}
# $$
#
# The dual problem of twin SVR's lower bound (eq. 24.7):
#
# $$
# \min_{0 \le \alpha \le C} \; \tfrac12 \alpha^\top H \alpha + \alpha^\top (I - H) y.
# $$
#
# ## Quick questions
#
# **Question 1.** What does SVR predict if the tube is wider than the range of the targets?
#
# <details>
# <summary>Answer</summary>
#
# A constant. With $w = 0$ and a suitable $b$, both terms of eq. 24.2 are zero.
#
# </details>

# %% [markdown]
# **Question 2.** A model has $R^2 = -0.3$ on the test examples. What does that mean?
#
# <details>
# <summary>Answer</summary>
#
# Its squared error is 30% larger than that of predicting the mean of the test targets.
#
# </details>

# %% [markdown]
# **Question 3.** You change the target from metres to millimetres. How must $C$, $\delta$ and $\sigma$
# change?
#
# <details>
# <summary>Answer</summary>
#
# Multiply $C$ and $\delta$ by 1,000. The kernel width $\sigma$ has the units of the features, so it does not
# change.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** An example lies above the tube. Show that raising its target further does not change the SVR
# at all.
#
# <details>
# <summary>Solution</summary>
#
# The example has $v_i = C$. Keep $v$ and $b$. Its residual is still at least $\delta$, and no other residual
# has changed, so eq. 24.5 still holds. These conditions are sufficient for an optimum.
#
# </details>

# %% tags=["solution"]
# Solution 1
worse = y + 1000 * (corrupted - y)
first, second = (regressors["SVR"].fit(X, t).predict(line) for t in (corrupted, worse))
assert np.allclose(first, second, atol=1e-5)

# %% [markdown]
# **Exercise 2.** Let $\delta = 0$, and let $C$ be so small that $f$ is almost constant. Which constant is it?
#
# <details>
# <summary>Solution</summary>
#
# With $w = 0$, eq. 24.2 minimises $\sum_i \lvert y_i - b \rvert$. Its slope in $b$ is the number of targets
# below $b$ minus the number above, so $b$ is a median. Least squares would give the mean.
#
# </details>

# %% tags=["solution"]
# Solution 2
flat = ts.SVR(C=1e-6, epsilon=0).fit(X[1:], corrupted[1:])
assert np.allclose(flat.predict(line), np.median(corrupted[1:]), atol=1e-3)

# %% [markdown]
# **Exercise 3.** What does twin SVR become as $C \to 0$?
#
# <details>
# <summary>Solution</summary>
#
# The constraint $0 \le \alpha \le C$ of eq. 24.7 forces $\alpha$ to 0. On the training examples, $f_1$ and
# $f_2$ become $Hy - \delta e$ and $Hy + \delta e$, and their mean is the ridge regression $Hy$. With
# `norm="feature"` and $\varepsilon = 1$, that is the least-squares model of Figure 24.1.
#
# </details>

# %% tags=["solution"]
# Solution 3
limit = ts.TSVR(C=1e-8, ridge=1.0, norm="feature", sigma=sigma).fit(X, y)
assert np.allclose(limit.predict(line), KernelRidge(sigma=sigma).fit(X, y).predict(line))

# %% [markdown]
# **Exercise 4.** The noise in `y` has the standard deviation 0.15. Fit SVR with several values of $\delta$.
# How do the number of support vectors and the distance from the sine curve change?
#
# <details>
# <summary>Solution</summary>
#
# A wider tube contains more examples, so there are fewer support vectors. While $\delta$ is about the size of
# the noise, the fit stays close to the sine curve. With a much wider tube the model underfits: $f$ becomes
# too flat.
#
# </details>

# %% tags=["solution"]
# Solution 4
for delta in 0.0, 0.1, 0.2, 0.4, 0.8:
    model = ts.SVR(C=1.0, epsilon=delta, sigma=sigma).fit(X, y)
    distance = ts.mae(truth, model.predict(line))
    print(f"δ = {delta}: {len(model.support_):2} support vectors, distance {distance:.2f}")

# %% [markdown]
# ## References
#
# - SVR is due to [Vapnik (1995)](references.md#vapnik-1995). [Chang and Lin (2011)](references.md#chang-2011)
#   describe LIBSVM, whose $C$ and `epsilon` the library follows.
# - Twin SVR is due to [Peng (2010)](references.md#peng-2010).
