# %% [markdown]
# # 10. HA-MBSVM
#
# We now have all the parts: hyperplanes ("planes" for short) from [chapter 6](06_twin_planes.ipynb), blocks
# of similar classes from [chapter 8](08_blocks.ipynb), and the fruit-fly search ASSRFOA from
# [chapter 9](09_fruit_flies.ipynb). This chapter combines them into the multiple birth SVM with
# **h**yperspheres and **A**SSRFOA, or HA-MBSVM, of [Mo and others (2023)](references.md#mo-2023).
#
# Then we test the parts one at a time, to see which of them improve the accuracy. Such a test is called an
# *ablation study*. The code is in [`hambsvm.py`](../lib/twinsphere/models/planes/hambsvm.py).
#
# ## What you will learn
#
# - How HA-MBSVM fits a plane for each class and block, and predicts by the mean distance.
# - Why its margin $d$ only rescales the penalty parameter $C$.
# - Why the classifier works even when its solver is far from the optimum.
# - How to measure the effect of each part of a model in an ablation study.
#
# You need: chapters [6](06_twin_planes.ipynb), [7](07_multiple_birth.ipynb), [8](08_blocks.ipynb) and
# [9](09_fruit_flies.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Markdown, display
from scipy.spatial import ConvexHull

import twinsphere as ts
from twinsphere import plots
from twinsphere.arrays import Matrix
from twinsphere.kernels import gaussian
from twinsphere.plots.style import COLOURS, GREY, MARKERS, use_style
from twinsphere.solvers.exact import solve_qp
from twinsphere.solvers.hessians import Dense
from twinsphere.solvers.problem import QP
from twinsphere.solvers.swarm import swarm_qp

use_style()

# %% [markdown]
# ## The class in the middle, again
#
# The MBSVM of [chapter 7](07_multiple_birth.ipynb) has one plane for each class. With the linear kernel, one
# plane cannot separate a class from neighbours on both sides. Here is that failure on real data: the three
# species of iris, described by the standardised length and width of their petals. Each training example is a
# row of `petals`.

# %%
iris = ts.load_dataset("iris")
X, y = ts.Standardizer().fit(iris.X).transform(iris.X), iris.y
petals = X[:, 2:]

old = ts.MBSVM(kernel="linear").fit(petals, y)
new = ts.HAMBSVM(kernel="linear").fit(petals, y)
print(f"MBSVM:    {old.score(petals, y):.0%} of training examples correct")
print(f"HA-MBSVM: {new.score(petals, y):.0%}")
print(*new.blocks_, sep="\n")
assert old.score(petals, y) < 0.8 and new.score(petals, y) > 0.9

# %% tags=["hide-input"]
# alt: Three species of iris along a line, in four panels. At the top, MBSVM gives versicolor's examples to
#   its neighbours, and HA-MBSVM gives each species its own region. Below are HA-MBSVM's planes, each with an
#   arrow to the examples that it pushes. Two, through versicolor and virginica, push the block of setosa.
#   Three, one through each species, push the block of versicolor and virginica.
fig, axes = plt.subplots(2, 2, figsize=(6.4, 6), sharex=True, sharey=True)
names, species = ["petal length", "petal width"], ["setosa", "versicolor", "virginica"]
for ax, model, title in zip(axes[0], (old, new), ("MBSVM", "HA-MBSVM")):
    plots.decision_regions(model, petals, y, ax=ax, planes=False, legend=False, feature_names=names)
    ax.set_title(title)

mesh = np.stack(np.meshgrid(ax.get_xlim(), ax.get_ylim()), axis=-1)
f = mesh @ new.weights_ + new.intercept_
for place, (ax, block) in enumerate(zip(axes[1], new.blocks_)):
    pushed = petals[np.isin(y, block)]
    outline = pushed[ConvexHull(pushed).vertices].T
    ax.fill(*outline, facecolor="#DDDDDD", edgecolor="#DDDDDD", linewidth=10, label="the pushed block")
    for j, label in enumerate(new.classes_):
        look = {"color": COLOURS[j], "marker": MARKERS[j], "s": 10, "zorder": 2}
        ax.scatter(*petals[y == label].T, label=species[j], **look)
    for plane in np.flatnonzero(new.plane_blocks_ == place):
        colour = COLOURS[new.plane_classes_[plane]]
        ax.contour(mesh[..., 0], mesh[..., 1], f[..., plane], [0], colors=colour, linewidths=1.5)
        own, w = y == new.classes_[new.plane_classes_[plane]], new.weights_[:, plane]
        start, end = petals[own].mean(axis=0), petals[np.isin(y, block) & ~own].mean(axis=0)
        start -= (start @ w + new.intercept_[plane]) * w / (w @ w)  # the nearest point of the plane
        assert end @ w + new.intercept_[plane] > 0
        arrow = {"arrowstyle": "-|>", "connectionstyle": "arc3,rad=0.6", "color": "black", "shrinkA": 0}
        ax.annotate("", end, start, arrowprops=arrow)
    ax.set(title=f"planes that push block {place + 1}", xlabel=names[0], ylabel=names[1], aspect="equal")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
for ax in axes.flat:
    ax.label_outer()
plt.show()

assert new.blocks_ == [["Iris-setosa"], ["Iris-versicolor", "Iris-virginica"]]
assert np.bincount(new.plane_blocks_).tolist() == [2, 3]

# %% [markdown]
# **Figure 10.1.** Top: the decision regions of linear MBSVM and linear HA-MBSVM. Bottom: the five planes of
# HA-MBSVM, in one panel for each block, with the block shaded. Each plane has the colour of the class that it
# passes near. Its arrow points to the mean of the examples that it pushes.
#
# ## The idea: a plane for each block
#
# The spheres of chapter 8 put setosa in block 1, and the two similar species in block 2. Each class then gets
# a plane *for each block*. As in the twin SVM, the plane passes near its class. It *pushes* the examples of
# the block, except those of its own class. That is, it is fitted so that they lie away from it, on one side.
#
# Versicolor, in the middle of Figure 10.1, has two planes. One pushes setosa and the other pushes virginica,
# so neither has to push examples on both sides. Virginica also has two planes. Setosa has only one, since its
# own block contains no other class.
#
# All the planes of a class pass near that class. So a point of the class should be near all of them, and we
# give a new point to the class whose planes are nearest *on average*.
#
# ## The derivation
#
# ### The planes
#
# Let there be $M$ classes, and let $X_c$ hold the examples of class $c$. Algorithm 8.2 divides the classes
# into blocks, with the threshold $\theta$ of eq. 8.8. For a class $c$ and a block $\mathcal{B}$, the plane
# passes near the set $P$ and pushes the set $Q$, where
#
# $$
# \begin{aligned}
# P &= X_c, \\
# Q &= \text{the examples of } \mathcal{B} \text{ not in class } c.
# \end{aligned}
# \tag{10.1}
# $$
#
# If $Q$ is empty there is no plane. That happens once for each block of a single class. So with
# $n_{\text{b}}$ blocks, of which $n_{\text{s}}$ have a single class, the number of planes is
#
# $$
# M\, n_{\text{b}} - n_{\text{s}}. \tag{10.2}
# $$
#
# It ranges from $M$, with one block, to $M(M-1)$, with a block for each class.
#
# Each plane solves the plane problem of chapter 6 for its own $P$ and $Q$. We keep the notation of eqs. 6.13
# and 6.14: $E = [P; Q]$ holds the examples of both sets, $K(x, E)$ is the row of their kernel values with
# $x$, $f(x) = K(x, E)\,v + b$ and $z = (v; b)$. The vectors $Sz$ and $Rz$ list the values of $f$ on $P$ and
# on $Q$, and $e$ is a vector of ones. With the margin $d$, the penalty parameter $C$ and the regularisation
# parameter $\varepsilon$, the plane minimises eq. 6.4:
#
# $$
# \begin{aligned}
# & \tfrac12 \lVert Sz \rVert^2 + \tfrac{\varepsilon}{2} \lVert z \rVert^2 \\
# &\quad {} + C e^\top \max(0, de - Rz).
# \end{aligned}
# \tag{10.3}
# $$
#
# By eqs. 6.8 and 6.9, its dual has a Lagrange multiplier $\alpha_i$ for each example of $Q$:
#
# $$
# \begin{gathered}
# \max_{0 \le \alpha \le Ce} \quad d\, e^\top \alpha - \tfrac12 \alpha^\top H \alpha, \\
# H = R (S^\top S + \varepsilon I)^{-1} R^\top.
# \end{gathered}
# \tag{10.4}
# $$
#
# Here $I$ is the identity matrix. By eq. 6.7, the multipliers give the plane:
#
# $$
# z = (S^\top S + \varepsilon I)^{-1} R^\top \alpha. \tag{10.5}
# $$
#
# ### The rule
#
# The distance from a point to the plane of class $c$ and block $\mathcal{B}$ is that of eq. 6.15, with the
# plane's own $v$, $b$ and $E$:
#
# $$
# \operatorname{dist}_{c\mathcal{B}}(x) = \frac{\lvert K(x, E)\, v + b \rvert}{\sqrt{v^\top K(E, E)\, v}}.
# \tag{10.6}
# $$
#
# If class $c$ has $n_c$ planes, we predict
#
# $$
# \operatorname*{arg\,min}_c \; \frac{1}{n_c} \sum_{\mathcal{B}} \operatorname{dist}_{c\mathcal{B}}(x).
# \tag{10.7}
# $$
#
# We use the mean because a sum would favour a class that has fewer planes. The library's score for a class is
# minus this mean, so that the predicted class has the largest score.
#
# > **Algorithm 10.1. Training HA-MBSVM, and predicting**
# >
# > *Input:* examples of $M$ classes, a kernel, $\theta$, $C$, $d$, $\varepsilon$ and a new point $x$.
# > *Output:* the class of $x$.
# >
# > 1. Compute the separations of the classes (Algorithm 8.1).
# > 2. Divide the classes into blocks (Algorithm 8.2).
# > 3. For each class $c$ and each block $\mathcal{B}$ that contains another class:
# >     1. Form $P$ and $Q$ (eq. 10.1).
# >     2. Solve the dual (eq. 10.4), exactly or by ASSRFOA (Algorithm 9.1).
# >     3. Compute the plane (eq. 10.5).
# > 4. Compute the distance from $x$ to every plane (eq. 10.6).
# > 5. Return the class with the smallest mean distance (eq. 10.7).
#
# In the library, `fit_functions` does steps 1 to 3, and `sides` lists the pairs $(P, Q)$ of eq. 10.1. The
# method `plane` is eq. 10.3, and `class_scores` is eqs. 10.6 and 10.7.
# [Chapter 31](31_inside_the_solver.ipynb) describes the exact solver.

# %%
ts.show_source(ts.HAMBSVM.fit_functions, ts.HAMBSVM.plane, ts.HAMBSVM.class_scores)

# %% [markdown]
# ## A case by hand
#
# Take one feature, and three classes of two examples each: $\{-1, 1\}$, $\{3, 5\}$ and $\{19, 21\}$. Use the
# linear kernel, $C = d = 1$, and a negligibly small $\varepsilon$.
#
# **Blocks.** The spheres have centres 0, 4 and 20, and all have radius 1. The separations (eq. 8.7) are 2, 8
# and 10. At $\theta = 0.6$ a block may hold separations up to 6. So classes 1 and 2 form one block and class
# 3 another, and eq. 10.2 gives $3 \cdot 2 - 1 = 5$ planes.
#
# **Planes.** Measure positions from the centre of the plane's own class, so that $P$ is $\{-1, 1\}$ and
# $S^\top S = 2I$. Only the nearest example of $Q$ has a non-zero multiplier, because the others satisfy their
# constraints whenever it does. Suppose that it is at $q$, so that its row of $R$ is $(q, 1)$. By eq. 10.5,
# $f$ is $\alpha/2$ times $qx + 1$. Whatever $\alpha$ is, that is zero at $x = -1/q$. Each plane is near its
# class's centre, moved slightly away from the block.
#
# | Class | Pushes | $q$ | Plane at | Distance from 2 |
# |:--|:--|--:|--:|--:|
# | 1 | 2 | $3$ | $-1/3$ | 2.333 |
# | 1 | 3 | $19$ | $-1/19$ | 2.053 |
# | 2 | 1 | $-3$ | $4 + 1/3$ | 2.333 |
# | 2 | 3 | $15$ | $4 - 1/15$ | 1.933 |
# | 3 | 1 and 2 | $-15$ | $20 + 1/15$ | 18.067 |
#
# **Rule.** The point $x = 2$ is midway between classes 1 and 2, and is equally far from the two planes with
# which they push each other. So the planes that push the distant class 3 decide. The mean distances are
# 2.193, 2.133 and 18.067, so we predict class 2.

# %%
rows, labels = [[-1], [1], [3], [5], [19], [21]], [1, 1, 2, 2, 3, 3]
by_hand = ts.HAMBSVM(kernel="linear", ridge=1e-7).fit(rows, labels)
assert by_hand.blocks_ == [[1, 2], [3]]

zeros = -by_hand.intercept_ / by_hand.weights_[0]
assert np.allclose(zeros, [-1 / 3, -1 / 19, 4 + 1 / 3, 4 - 1 / 15, 20 + 1 / 15], atol=1e-4)
print(np.abs(zeros - 2).round(3))
print("means:", -by_hand.decision_function([[2]])[0].round(3))

# %% [markdown]
# ## In plain NumPy
#
# We take the blocks from the library, having checked them in chapter 8. The rest is two short functions.


# %%
def plane_matrices(P: Matrix, Q: Matrix, sigma: float, ridge: float) -> tuple[Matrix, ...]:
    """S, R, and the matrix that turns α into z."""
    E = np.vstack([P, Q])
    S, R = np.split(np.column_stack([gaussian(E, E, sigma), np.ones(len(E))]), [len(P)])
    return S, R, np.linalg.solve(S.T @ S + ridge * np.eye(len(E) + 1), R.T)


def mean_distances(blocks: list[list[str]], sigma: float, C: float, d: float) -> Matrix:
    """Train on the irises X, y, and give the mean distance of each to each class."""
    means = []
    for c in np.unique(y):
        distances = []
        for block in blocks:
            P, Q = X[y == c], X[np.isin(y, block) & (y != c)]  # eq. 10.1
            if len(Q):
                _, R, to_plane = plane_matrices(P, Q, sigma, ridge=0.01)
                E, e = np.vstack([P, Q]), np.ones(len(Q))
                alpha = solve_qp(QP(Dense(R @ to_plane), d * e, 0 * e, C * e)).x  # eq. 10.4
                v, b = to_plane[:-1] @ alpha, to_plane[-1] @ alpha  # eq. 10.5
                norm = np.sqrt(v @ gaussian(E, E, sigma) @ v)
                distances.append(np.abs(gaussian(X, E, sigma) @ v + b) / norm)  # eq. 10.6
        means.append(np.mean(distances, axis=0))  # eq. 10.7
    return np.column_stack(means)


model = ts.HAMBSVM(sigma=2.0, C=8.0, margin=4.0, ridge=0.01).fit(X, y)
ours = mean_distances(model.blocks_, sigma=2.0, C=8.0, d=4.0)
assert np.allclose(-ours, model.decision_function(X), atol=1e-6)
assert len(model.intercept_) == 5 and model.duality_gap_ < 1e-6
print("the scores agree, and primal equals dual")

# %% [markdown]
# ## The margin only rescales the penalty parameter
#
# The paper introduces $d$ as a new hyperparameter, and searches seven values of it. It says that $d$ makes
# the planes differ more from each other. That seems reasonable: a larger margin should push the block farther
# away.
#
# But $d$ is a value of $f$, not a distance, and $f$ can be rescaled without moving its plane. Write
# $z = d\, z'$ in eq. 10.3. Each squared term gains a factor $d^2$. The hinge loss $\max(0, de - dRz')$ equals
# $d \max(0, e - Rz')$. Taking out the factor $d^2$ gives
#
# $$
# \begin{aligned}
# d^2 \Bigl( & \tfrac12 \lVert Sz' \rVert^2 + \tfrac{\varepsilon}{2} \lVert z' \rVert^2 \\
# & {} + \frac{C}{d}\, e^\top \max(0, e - Rz') \Bigr).
# \end{aligned}
# \tag{10.8}
# $$
#
# Inside the bracket is the same problem, with margin 1 and penalty parameter $C/d$. A constant factor does
# not move a minimum. So, writing $z(C, d)$ for the solution,
#
# $$
# z(C, d) = d \cdot z(C/d,\, 1). \tag{10.9}
# $$
#
# And the factor $d$ cancels between the numerator and the denominator of eq. 10.6. **Under an exact solver
# the classifier depends on $C$ and $d$ only through $C/d$.**
#
# The library itself uses this identity, so it cannot give an independent test. We test our NumPy version,
# which passes $d$ to the solver unchanged.


# %%
def change(C: float, d: float) -> float:
    return np.abs(mean_distances(model.blocks_, 2.0, C, d) - ours).max()


print("against C = 8, d = 4")
for C, d in (2, 1), (128, 64), (8, 64):
    print(f"C = {C:3}, d = {d:2}: same scores: {change(C, d) < 1e-6}")
    assert (change(C, d) < 1e-6) == (C / d == 2)

# %% [markdown]
# In a grid search, the identity appears as diagonal stripes. Here is the cross-validated accuracy on the
# `tae` data, which rate teaching assistants, for seven values of each hyperparameter.

# %%
# alt: A heat map of accuracy over C and the margin, both in powers of two. It is constant along every
#   diagonal.
tae = ts.load_dataset("tae")
powers = [1, 2, 4, 8, 16, 32, 64]
search = ts.GridSearch(ts.HAMBSVM(), {"C": powers, "margin": powers}, progress=False)
search.fit(tae.X, tae.y)
assert np.allclose(search.scores_[1:, 1:], search.scores_[:-1, :-1])

plots.grid_heat_map(search, "C", "margin")
plt.show()

# %% [markdown]
# **Figure 10.2.** Cross-validated accuracy on `tae` for each $C$ and margin $d$. It is constant along each
# diagonal, where $C/d$ is constant.
#
# The 49 grid points contain only 13 different models. Searching over $d$ can still raise a score, but only by
# reaching a ratio $C/d$ that the list of values of $C$ did not include.
#
# ## Why the flies' planes work
#
# In chapter 9, ASSRFOA ended far from the optimum of eq. 10.4. We now use it to train the whole classifier,
# with `solver="assrfoa"`. This is the paper's method, for both the spheres and the planes.

# %%
searched = ts.HAMBSVM(sigma=2.0, C=8.0, solver="assrfoa").fit(X, y)
solved = ts.HAMBSVM(sigma=2.0, C=8.0).fit(X, y)
agreement = np.mean(searched.predict(X) == solved.predict(X))

print(f"duality gap above 100%: {searched.duality_gap_ > 1}")
print(f"labels agree on over 90%: {agreement > 0.9}")
assert searched.duality_gap_ > 1 and agreement > 0.9

# %% [markdown]
# The duality gap is larger than the primal value itself, and yet the predicted labels are nearly the same.
# There are two reasons.
#
# **The scale of the multipliers does not matter.** In chapter 9, the main error of ASSRFOA was that $\alpha$
# was far too large. By eq. 10.5, doubling $\alpha$ doubles $z$, and that leaves eq. 10.6 unchanged. So this
# error lowers the dual value, but has no effect on the classifier.
#
# **Eq. 10.5 gives a useful plane for almost any multipliers.** Take *any* $\alpha \ge 0$ that is not all
# zero. Its $z$ is the point at which the gradient of
#
# $$
# \tfrac12 \lVert Sz \rVert^2 + \tfrac{\varepsilon}{2} \lVert z \rVert^2 - \alpha^\top R z \tag{10.10}
# $$
#
# is zero, since that gradient is $(S^\top S + \varepsilon I) z - R^\top \alpha$. This $z$ is therefore the
# exact solution of a reasonable problem: keep $f$ small on $P$, and make a weighted sum of $f$ over $Q$
# large. Multiplying eq. 10.5 on the left by $z^\top (S^\top S + \varepsilon I)$ shows that this sum,
# $\alpha^\top R z$, is positive unless $z = 0$:
#
# $$
# \sum_i \alpha_i f(x_i) = \lVert Sz \rVert^2 + \varepsilon \lVert z \rVert^2. \tag{10.11}
# $$
#
# The multipliers only choose *how the examples of $Q$ are weighted*. The optimum puts all the weight on the
# support vectors, the few examples that are hardest to push. ASSRFOA spreads it over all the examples. But
# the examples of a block are similar, so the choice matters little. And the plane passes near $P$ whatever
# the search finds. That property comes from the inverse matrix in eq. 10.5, which is computed exactly.
#
# If this explanation is correct, no search is needed. Equal weights, $\alpha = e$, should be enough. (The
# paper's rule gave nearly equal multipliers in Figure 9.6.) We compare the optimum, the result of ASSRFOA and
# equal weights on the plane of chapter 9, which passes near versicolor and pushes virginica.

# %%
P, Q = X[y == "Iris-versicolor"], X[y == "Iris-virginica"]
S, R, to_plane = plane_matrices(P, Q, sigma=2.0, ridge=0.01)
H, e = R @ to_plane, np.ones(50)
dual = QP(Dense(H), e, 0 * e, 8 * e)
choices = {"optimum": solve_qp(dual).x, "ASSRFOA": swarm_qp(dual).x, "equal": e}

print("         dual value   Q beyond P")
heights = {}
for name, alpha in choices.items():
    z = to_plane @ alpha
    assert np.isclose(alpha @ R @ z, np.sum((S @ z) ** 2) + 0.01 * z @ z)  # eq. 10.11
    heights[name] = np.array([S @ z, R @ z]) / np.mean(R @ z)
    beyond = np.mean(np.abs(R @ z)[:, None] > np.abs(S @ z))
    value = float(f"{-dual.objective(alpha):.2g}")  # two significant digits
    print(f"{name:8} {value:10g} {beyond:12.2f}")
    assert beyond > 0.97

# %% tags=["hide-input"]
# alt: For each of three choices of multipliers, the values of f on the two species. In all three, versicolor
#   is concentrated at zero and virginica is spread out to the right of it.
fig, ax = plt.subplots(figsize=(6, 3.4))
jitter = np.random.default_rng(0).uniform(-0.12, 0.12, 50)
for place, values in enumerate(heights.values()):
    for j, label in enumerate(["$P$: versicolor", "$Q$: virginica"]):
        look = {"color": COLOURS[j], "marker": MARKERS[j], "s": 12}
        height = place + 0.3 * (j - 0.5) + jitter
        ax.scatter(values[j], height, label=None if place else label, **look)
ax.axvline(0, color=GREY, linewidth=1, zorder=0)
ax.set_yticks(range(3), list(heights))
ax.set(xlabel="$f(x)$, in units of its mean on $Q$", ylim=(2.5, -0.5))
fig.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# **Figure 10.3.** The values of $f$ on the two species, for three choices of the multipliers. In each case
# $P$ is near zero, and most of $Q$ is well above it.
#
# The last column of the printed table considers all pairs of one example from each species. It is the
# fraction of the pairs in which the example of $Q$ is farther from the plane. The three dual values are very
# different, but the three planes separate the species almost equally well.
#
# Equal weights are even the exact solution when $C$ is very small. The gradient of the dual objective at
# $\alpha = Ce$ is $de - CHe$. If none of its entries is negative, lowering a multiplier cannot raise the dual
# value. And no multiplier can rise above $C$. The dual objective is concave, so this point is the optimum,
# $\alpha^\star$:
#
# $$
# C \max_i\, (He)_i \le d \quad \Rightarrow \quad \alpha^\star = Ce. \tag{10.12}
# $$
#
# This gives us an easy way to try $\alpha = e$ in the library: choose a very small $C$.

# %%
tiny = 1 / (H @ e).max()
assert np.allclose(solve_qp(QP(Dense(H), e, 0 * e, tiny * e)).x / tiny, 1)
assert not np.allclose(solve_qp(QP(Dense(H), e, 0 * e, 2 * tiny * e)).x / tiny, 2)
print(f"equal weights are optimal up to C = {tiny:.4f}")

# %% [markdown]
# ## Experiment: one part at a time
#
# HA-MBSVM differs from MBSVM in four ways: the blocks, ASSRFOA, the nearest plane in place of the farthest,
# and the margin. An ablation study measures the effect of each part of a model by adding or removing that
# part. The paper's study has five variants. Variant I adds the blocks alone, II ASSRFOA alone and III the
# nearest-plane rule alone. IV has all three, and V has the margin too. Each is a setting of the library's
# `HAMBSVM`.
#
# The parameter `rule="farthest"` exchanges $P$ and $Q$ in eq. 10.1, and takes the largest mean in eq. 10.7.
# If also `threshold=1`, there is a single block, and the model is exactly MBSVM. The solver `sor` is
# successive over-relaxation (Algorithm 2.1).
#
# | Variant | $\theta$ | `rule` | `solver` | $d$ |
# |:--|--:|:--|:--|--:|
# | MBSVM | 1 | farthest | sor | 1 |
# | I | < 1 | farthest | sor | 1 |
# | II | 1 | farthest | assrfoa | 1 |
# | III | 1 | nearest | sor | 1 |
# | IV | < 1 | nearest | assrfoa | 1 |
# | V | < 1 | nearest | assrfoa | > 1 |
#
# We add two variants of our own: variant IV with the exact solver, which is the library's default, and with
# equal weights.

# %%
base = {"threshold": 1.0, "rule": "farthest", "solver": "sor", "generations": 90}
full = base | {"threshold": 0.6, "rule": "nearest", "solver": "assrfoa"}
variants = {
    "MBSVM": base,
    "I": base | {"threshold": 0.6},
    "II": base | {"solver": "assrfoa"},
    "III": base | {"rule": "nearest"},
    "IV": full,
    "V": full | {"margin": 4.0},
    "exact": full | {"solver": "exact"},
    "equal": full | {"solver": "exact", "C": 1e-9},
}

as_variant = ts.HAMBSVM(**base).fit(X, y).decision_function(X)
as_itself = ts.MBSVM(solver="sor").fit(X, y).decision_function(X)
assert np.allclose(as_variant, as_itself, atol=1e-6)

# %% [markdown]
# ASSRFOA is slow, so we use the four of the paper's six data sets that have the fewest classes, and the
# shortest of its runs, 90 generations. No hyperparameter is tuned. Every variant has the Gaussian kernel at
# its default width and is scored by three-fold cross-validation on the same folds.


# %%
def accuracy(settings: dict, name: str, seed: int = 0) -> float:
    data, correct = ts.load_dataset(name), 0
    for train, test in ts.stratified_folds(data.y, 3, seed):
        scaled = ts.Standardizer().fit(data.X[train]).transform(data.X)
        fitted = ts.HAMBSVM(**settings).fit(scaled[train], data.y[train])
        correct += np.sum(fitted.predict(scaled[test]) == data.y[test])
    return correct / len(data.y)


sets = ["iris", "wine", "tae", "lymph"]
table = {label: [accuracy(v, name) for name in sets] for label, v in variants.items()}
mean = {label: np.mean(row) for label, row in table.items()}

# For comparison: the default (exact) model, on other random splits into folds
other_splits = [np.mean([accuracy({}, name, s) for name in sets]) for s in range(1, 6)]

# %% tags=["hide-input"]
# The table of accuracies
lines = ["| Variant | " + " | ".join(sets) + " | Mean |", "|:--|" + "--:|" * 5]
for label, row in table.items():
    lines.append(f"| {label} | " + " | ".join(f"{a:.2f}" for a in [*row, mean[label]]) + " |")
display(Markdown("\n".join(lines)))

# %% tags=["hide-input"]
# alt: The mean accuracy of eight variants. All lie within a few points of each other, with I the lowest. A
#   last row shows the exact model on five other random splits into folds, which vary almost as much.
fig, ax = plt.subplots(figsize=(6, 3.6))
ax.axvline(mean["MBSVM"], color=GREY, linestyle="--", linewidth=1)
ax.scatter(list(mean.values()), range(8), color=COLOURS[0], zorder=3)
ax.scatter(other_splits, [8] * 5, color=COLOURS[1], marker="s", zorder=3)
ax.set_yticks(range(9), [*mean, "exact, other folds"])
ax.set(xlabel="mean accuracy on four data sets", xlim=(0.78, 0.84), ylim=(8.6, -0.6))
ax.grid(axis="y")
plt.show()

# %% [markdown]
# **Figure 10.4.** The mean accuracy of each variant. The dashed line marks MBSVM. The bottom row shows the
# exact variant on five other random splits into folds.
#
# Look first at the bottom row of Figure 10.4. A different random split into folds changes one model's mean by
# more than one percentage point. So differences of that size between variants are weak evidence.
#
# - No variant is clearly better than MBSVM.
# - Variant I, which adds the blocks alone, is more than two percentage points worse. The paper also finds it
#   poor.
# - Variant II, which adds ASSRFOA alone, is about half a point worse. The paper reports a gain.
# - Variant IV, the full model with ASSRFOA, is within one point of the same model with the exact solver. The
#   larger margin of variant V does not help.
# - Equal weights, with no search at all, are also within one point of the exact solver. On these data,
#   solving the dual adds little accuracy.

# %%
assert 0.01 < np.ptp(other_splits) < 0.02
assert max(mean.values()) < mean["MBSVM"] + 0.01
assert 0.02 < mean["MBSVM"] - mean["I"] < 0.03 and 0.002 < mean["MBSVM"] - mean["II"] < 0.008
assert abs(mean["IV"] - mean["exact"]) < 0.01 and mean["V"] < mean["IV"] + 0.005
assert abs(mean["equal"] - mean["exact"]) < 0.01

# %% [markdown]
# Do the blocks ever help? The Gaussian kernel can already separate a class that lies between others, so the
# blocks have little to correct. With the linear kernel, HA-MBSVM was much better than MBSVM in Figure 10.1.
# But those two models differ in their rule as well as in their blocks. So we add the blocks alone, on the
# data of that figure.

# %%
blocks_alone = ts.HAMBSVM(kernel="linear", rule="farthest").fit(petals, y).score(petals, y)
print(f"blocks alone: {blocks_alone:.0%} of training examples correct")
assert blocks_alone > 0.9

# %% [markdown]
# The blocks alone correct most of MBSVM's errors. To test them further, we keep the nearest-plane rule and
# the linear kernel, and compare one block with several. We average two random splits into folds, on each of
# the paper's data sets except `tae`. On that set some planes have a zero normal vector, as in exercise 2 of
# chapter 7.

# %%
print("linear      one block  blocks")
gains, pair = {}, [{"kernel": "linear", "threshold": theta} for theta in (1.0, 0.6)]
for name in ["iris", "dermatology", "wine", "zoo", "lymph"]:
    one, several = (np.mean([accuracy(v, name, s) for s in range(2)]) for v in pair)
    gains[name] = several - one
    print(f"{name:11} {one:9.2f} {several:7.2f}")
assert 0.18 < gains["iris"] < 0.22 and 0.035 < gains["dermatology"] < 0.045
assert max(abs(gains["wine"]), abs(gains["zoo"])) < 0.01 and -0.03 < gains["lymph"] < -0.02

# %% [markdown]
# The blocks gain about 20 percentage points on iris and four on dermatology. They change little on wine and
# zoo, and lose two or three points on lymph. So they do not always help. But with the linear kernel they can
# help greatly when a class lies between others.
#
# These are untuned models on a few small sets. [Chapter 20](20_claims_ha_mbsvm.ipynb) tests the paper's
# claims with tuning.
#
# ## When not to use it
#
# - **A Gaussian kernel is suitable.** With that kernel MBSVM was as accurate here, with fewer planes and
#   fewer hyperparameters.
# - **There are many classes, all about equally far apart.** Every class then becomes a block, and eq. 10.2
#   gives $M(M-1)$ planes, as for twin SVMs under one-versus-one.
# - **Two classes are close, and the others are far away.** Each of the two then has only one plane that was
#   fitted to distinguish them. The mean in eq. 10.7 gives the other planes the same weight, as the case by
#   hand showed.
# - **The kernel is linear, and a class lies in the middle of its own block.** One of its planes must then
#   push examples on both sides, as in the case by hand of chapter 8. A lower threshold splits the block.
# - **With ASSRFOA, unless you are studying that solver.** It is slower than the exact solver, and its result
#   depends on the random seed.
#
# ## Where we depart from the paper
#
# - The default solver is the exact one. `solver="assrfoa"` is the paper's method, with the corrections of
#   chapter 9 and no final exact step. Its `duality_gap_` shows how far it is from the optimum.
# - The paper says that $d$ makes the planes differ. By eq. 10.9 it only rescales $C$. We keep it because it
#   can change the result of ASSRFOA, which is not exact (exercise 3).
# - The paper's equation (25) writes the norm of a plane with two different sets of examples. The matrix sizes
#   agree only with the plane's own $E$ on both sides, as in eq. 10.6.
# - The paper gives no value for the regularisation parameter. Our default is `ridge=0.1`.
# - Variant I, blocks with the farthest-plane rule, is our interpretation of a short description.
#
# The [errata](errata.md) have the full list.
#
# ## Try it
#
# Which parts of HA-MBSVM change the classifier? Here is the model of Figure 10.1, on the same points.

# %% tags=["explorer"]
ts.explore(ts.HAMBSVM(kernel="linear"), petals, y, controls=["threshold", "rule", "C", "margin", "solver"])

# %% [markdown]
# - Set `rule` to `farthest`, and the accuracy hardly changes. Then raise `threshold` to 1, so that the two
#   blocks join. This is MBSVM, and it misclassifies most of the class in the middle.
# - Return to `threshold` 0.6 and `nearest`. Raise `C` to 10, and the planes move. Then raise `margin` to 10
#   too, and they return to their first positions (eq. 10.9).
# - With `C` and `margin` at 1, set `solver` to `assrfoa`. The duality gap rises from almost 0 to about 2, but
#   the accuracy stays the same.
#
# ## Summary
#
# - HA-MBSVM divides the classes into blocks. Each class has a plane for each block, which passes near the
#   class and pushes the block's other classes.
# - With an exact solver, the classifier depends on $C$ and $d$ only through $C/d$.
# - The distance to a plane does not depend on the scale of $\alpha$, and even equal multipliers gave useful
#   planes. That is why the classifier works with ASSRFOA.
# - In our untuned ablation study, no change gave a clear gain with the Gaussian kernel. With the linear
#   kernel, the blocks helped on some data sets.
#
# The multipliers give a plane (eq. 10.5):
#
# $$
# z = (S^\top S + \varepsilon I)^{-1} R^\top \alpha.
# $$
#
# The predicted class (eq. 10.7) is
#
# $$
# \operatorname*{arg\,min}_c \; \frac{1}{n_c} \sum_{\mathcal{B}} \operatorname{dist}_{c\mathcal{B}}(x).
# $$
#
# The margin only rescales the solution (eq. 10.9):
#
# $$
# z(C, d) = d \cdot z(C/d,\, 1).
# $$
#
# ## Quick questions
#
# **Question 1.** Four classes form two blocks of two. How many planes are there?
#
# <details>
# <summary>Answer</summary>
#
# By eq. 10.2, $4 \cdot 2 - 0 = 8$.
#
# </details>
#
# **Question 2.** With the exact solver, which $C$ at $d = 1$ gives the same classifier as $C = 32$ and
# $d = 8$?
#
# <details>
# <summary>Answer</summary>
#
# $C = 32/8 = 4$, by eq. 10.9.
#
# </details>
#
# **Question 3.** You multiply all the multipliers of one plane by 100. What happens to the predictions?
#
# <details>
# <summary>Answer</summary>
#
# Nothing. Both $v$ and $b$ are multiplied by 100, and the factor cancels in eq. 10.6.
#
# </details>
#
# ## Exercises
#
# **Exercise 1.** Seven classes fall into blocks of three, two, one and one. How many planes are there, and
# how many has each class?
#
# <details>
# <summary>Solution</summary>
#
# By eq. 10.2 there are $7 \cdot 4 - 2 = 26$. The five classes that share a block have four each, and the two
# that are alone in their blocks have three. Twin SVMs under one-versus-one would need $7 \cdot 6 = 42$.
#
# </details>

# %% tags=["solution"]
# Solution 1
places = np.array([[0, 0], [1, 0], [0, 1], [40, 0], [42, 0], [70, 0], [100, 0]])
seven = ts.HAMBSVM(kernel="linear", threshold=0.1)
seven.fit(np.concatenate([places - 0.3, places + 0.3]), np.tile(np.arange(7), 2))
print(seven.blocks_)
assert np.bincount(seven.plane_classes_).tolist() == [4, 4, 4, 4, 4, 3, 3]

# %% [markdown]
# **Exercise 2.** The paper searches $C$ in $2^3$, $2^9$ and $2^{15}$, and $d$ in $2^0, 2^1, \dots, 2^6$. With
# an exact solver, what search over $C$ alone is the same? What does that mean for a comparison of variant V
# with IV?
#
# <details>
# <summary>Solution</summary>
#
# The ratios $C/d$ are all the powers of two from $2^{-3}$ to $2^{15}$, which makes 19. So searching $d$ only
# adds more values of $C$, between and below the three that are listed. With $d$ searched, variant V is the
# best of several models, and IV is one model. The best of several scores tends to be higher even if $d$ has
# no effect of its own. [Chapter 17](17_tuning.ipynb) is about this *selection bias*.
#
# </details>

# %% tags=["solution"]
# Solution 2
exponents = {penalty - margin for penalty in (3, 9, 15) for margin in range(7)}
assert exponents == set(range(-3, 16)) and len(exponents) == 19

# %% [markdown]
# **Exercise 3.** Does eq. 10.9 hold for ASSRFOA? Compare $C = 8$, $d = 1$ with $C = 512$, $d = 64$ on the
# plane above, by the fraction of the optimal dual value that the search reaches.
#
# <details>
# <summary>Solution</summary>
#
# It does not. The optimal multipliers grow with $d$, but ASSRFOA still tries multipliers of about 1. At
# $d = 1$ these are far too large, and the dual value is negative. At $d = 64$ they are of a better size, and
# it is positive, a little over half of the optimum. So for ASSRFOA, $d$ sets the units of the search.
#
# </details>

# %% tags=["solution"]
# Solution 3
reached = {}
for d in (1, 64):
    scaled_dual = QP(Dense(H), d * e, 0 * e, 8 * d * e)
    optimum = solve_qp(scaled_dual).objective
    assert np.isclose(optimum, d**2 * solve_qp(dual).objective)  # eq. 10.8
    reached[d] = swarm_qp(scaled_dual).objective / optimum
assert reached[1] < 0 and 0.5 < reached[64] < 0.6

# %% [markdown]
# **Exercise 4.** Show that with equal weights the plane depends on the rows of $R$ only through their mean.
# When would you expect such a plane to be poor?
#
# <details>
# <summary>Solution</summary>
#
# In eq. 10.5, $R^\top e$ is the sum of the rows of $R$, which is their mean times their number, and the
# factor does not matter. So the plane pushes away only the mean. That is enough if the block is compact. It
# may fail if a few examples of the block lie much nearer to $P$ than the others, because they get no extra
# weight. The quadratic program finds those examples and gives them the weight.
#
# </details>

# %% tags=["solution"]
# Solution 4
from_mean = np.linalg.solve(S.T @ S + 0.01 * np.eye(101), R.mean(axis=0))
assert np.allclose(50 * from_mean, to_plane @ e)

# %% [markdown]
# ## References
#
# - [Mo and others (2023)](references.md#mo-2023) is the source of HA-MBSVM. Its planes are the paper's
#   equations (22)–(24), and its rule is (21) and (25).
# - [Yang, Shao and Zhang (2013)](references.md#yang-2013) is the model that it aims to improve.
# - [Cawley and Talbot (2010)](references.md#cawley-2010) explain why the best score of a search is biased in
#   favour of a model with more hyperparameters.
