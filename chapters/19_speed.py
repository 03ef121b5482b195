# %% [markdown]
# # 19. Making it fast
#
# Two of the papers that this book follows end with an unsolved problem.
# [Mo and others (2023)](references.md#mo-2023) say that tuning the many hyperparameters of HA-MBSVM takes too
# long. The [magnetic-pole paper](references.md#mpmmfc) says that its classifier cannot handle large data
# sets. This chapter addresses both problems with linear algebra, and with no change of programming language.
# Two of its methods, called pruning and landmarks, are approximations. The others do not change any result.
#
# We shall count operations, kernel values and bytes, which hardly depend on the computer. For running times,
# see the [benchmarks](reference/benchmarks.md). Each section links to its own code. As before, "plane" is
# short for hyperplane.
#
# ## What you will learn
#
# - How the Woodbury identity and working sets make one fit faster.
# - How the points of a grid search share their matrices, factorisations and solutions.
# - How one decomposition serves every regularisation parameter, and gives the leave-one-out predictions.
# - How the Nyström approximation makes the cost linear in the number of examples.
#
# You need: [chapter 2](02_duality.ipynb) for the solver, [chapter 6](06_twin_planes.ipynb) and
# [chapter 15](15_least_squares_twins.ipynb) for the twins, [chapter 10](10_ha_mbsvm.ipynb) for HA-MBSVM, and
# [chapter 17](17_tuning.ipynb) for grid search.

# %%
import itertools
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass

import matplotlib.pyplot as plt
import numpy as np
from scipy.linalg import hessenberg, solve_triangular

import twinsphere as ts
from twinsphere import plots
from twinsphere.arrays import Matrix, Vector
from twinsphere.kernels import gaussian
from twinsphere.linalg import Tridiagonal
from twinsphere.plots.style import COLOURS, GREY, MARKERS, use_style
from twinsphere.primal import Problem, Rows, landmarks
from twinsphere.primal.elimination import SchurComplement
from twinsphere.solvers.exact import carried_over, is_still_optimal, solve_path, solve_qp
from twinsphere.solvers.hessians import Dense
from twinsphere.solvers.problem import QP
from twinsphere.solvers.ridge import RidgeSystem

use_style()

# %% [markdown]
# ## Two costs
#
# The first cost is that of tuning. Here is the grid of the HA-MBSVM paper. We leave out ASSRFOA's number of
# generations, which an exact solver does not use. Each grid point must be fitted on five folds.

# %%
grid = {
    "sphere_sigma": [2.0**-2, 2.0**4, 2.0**10],
    "sphere_C": [2.0**-2, 2.0**4, 2.0**10],
    "threshold": [0.2, 0.4, 0.6, 0.8, 1.0],
    "sigma": list(2 ** np.linspace(-3, 7, 9)),
    "C": [2.0**3, 2.0**9, 2.0**15],
    "margin": [2.0**power for power in range(7)],
}
points = list(itertools.product(*grid.values()))
print(f"{len(points):,} grid points, {5 * len(points):,} fits")

# %% [markdown]
# The second cost comes from the size of the data. With $m$ training examples, each a row of `X`, the kernel
# matrix has $m^2$ entries of 8 bytes each. If we ask for the whole matrix for MBSVM on the `letter` data,
# which have 20,000 examples, the library reports an error.

# %%
for m in (2_000, 20_000, 200_000):
    print(f"{m:7,} examples: {8 * m**2 / 1e9:g} GB")

letter = ts.load_dataset("letter")
try:
    ts.MBSVM(n_landmarks=None).fit(letter.X, letter.y)
except ValueError as error:
    print(str(error).split(" (")[0])
else:
    raise AssertionError("a plane on all 20,000 examples should be refused")

# %% [markdown]
# The arithmetic grows even faster than the memory. Our unit is one multiplication with its addition, an
# *operation*. We need only the following counts, in which terms of lower order are left out.
#
# | Task | Operations |
# |:--|--:|
# | An $a \times b$ matrix times a $b \times c$ matrix | $abc$ |
# | The same, if the result is symmetric | $a^2 b/2$ |
# | The Cholesky factor of an $a \times a$ matrix | $a^3/6$ |
# | One triangular system of that size | $a^2/2$ |
# | The inverse, computed from that factor | $a^3/2$ |
#
# The *Cholesky factor* of a positive definite matrix $N$ is the lower triangular $\Gamma$ with
# $\Gamma \Gamma^\top = N$. It turns a linear system in $N$ into two triangular systems. Each of those is
# solved by substitution, one variable after another. Notice that computing the factor takes many more
# operations than using it.
#
# ## The plane without the inverse
#
# Recall the problem of one plane in chapter 6. The plane passes near the $m_P$ examples of $P$, and pushes
# away the $m_Q$ examples of $Q$. It is built from all $m$ of them, $E = [P; Q]$. With $K$ for a matrix of
# kernel values and $e$ for a column of ones, $S = [K(P, E) \;\; e]$ and $R = [K(Q, E) \;\; e]$. Let
# $\varepsilon$ be the regularisation parameter (the library's `ridge`), and $I$ the identity matrix. The
# matrix of the dual, its *Hessian*, is that of eq. 6.8:
#
# $$
# H = R (S^\top S + \varepsilon I)^{-1} R^\top. \tag{19.1}
# $$
#
# $S$ has fewer rows than columns. So $S^\top S$ is a large matrix of low rank, and $SS^\top$ is smaller.

# %% tags=["hide-input"]
# alt: Three rectangles drawn to scale. S is three times as wide as it is tall. S transposed times S is a
#   large square on its long side, and S times S transposed is a small square on its short side.
fig, ax = plt.subplots(figsize=(6.0, 2.5))
shapes = [(0, 3, 1, "$S$", "$m_P$ by $m + 1$"), (3.6, 3, 3, r"$S^\top S$", "$m + 1$ square")]
for j, (left, width, height, name, size) in enumerate([*shapes, (7.2, 1, 1, r"$SS^\top$", "$m_P$ square")]):
    ax.add_patch(plt.Rectangle((left, 0), width, height, color=COLOURS[j], alpha=0.35))
    ax.text(left + width / 2, height / 2, name, ha="center", va="center", size=14)
    ax.text(left + width / 2, -0.15, size, ha="center", va="top")
ax.set(xlim=(-0.1, 8.6), ylim=(-0.6, 3.1), aspect="equal")
ax.axis("off")
plt.show()

# %% [markdown]
# **Figure 19.1.** The shapes of $S$ and its two products, when $P$ holds a third of the examples. $SS^\top$
# has a ninth of the entries of $S^\top S$.
#
# So we would like to work with the small product in place of the large one. Let
# $N = SS^\top + \varepsilon I$. Both sides of the next equation expand to
# $S^\top S S^\top + \varepsilon S^\top$:
#
# $$
# (S^\top S + \varepsilon I)\, S^\top = S^\top N. \tag{19.2}
# $$
#
# Multiply on the right by $N^{-1} S$, which leaves $S^\top S$ on the right-hand side. Subtract each side from
# $S^\top S + \varepsilon I$:
#
# $$
# (S^\top S + \varepsilon I)(I - S^\top N^{-1} S) = \varepsilon I.
# $$
#
# Dividing by $\varepsilon$ gives the inverse. This is a case of the *Woodbury identity*:
#
# $$
# (S^\top S + \varepsilon I)^{-1} = \frac{I - S^\top N^{-1} S}{\varepsilon}. \tag{19.3}
# $$
#
# Insert it into eq. 19.1. We need not invert $N$ either. If $\Gamma$ is its Cholesky factor, then
# $N^{-1} = (\Gamma^{-1})^\top \Gamma^{-1}$. So $R S^\top N^{-1} S R^\top$ is the product of
# $\Gamma^{-1} S R^\top$ with its own transpose:
#
# $$
# \begin{gathered}
# H = (RR^\top - Y^\top Y)/\varepsilon, \\
# \text{where} \quad \Gamma Y = SR^\top.
# \end{gathered}
# \tag{19.4}
# $$
#
# Each column of $Y$ is the solution of one triangular system, and belongs to one example of $Q$. Eq. 6.7
# gives the plane's coefficients $z$ from the Lagrange multipliers $\alpha$. With eq. 19.3 it becomes
#
# $$
# z = (R^\top \alpha - S^\top N^{-1} S R^\top \alpha)/\varepsilon. \tag{19.5}
# $$
#
# **By hand.** The small case of chapter 6 had $\varepsilon = 2$ and
#
# $$
# S = \begin{pmatrix} -1 & 1 \\ 1 & 1 \end{pmatrix}, \qquad
# R = \begin{pmatrix} 2 & 1 \\ 3 & 1 \end{pmatrix}.
# $$
#
# Then $N = 4I$ and $\Gamma = 2I$, so
#
# $$
# Y = \tfrac12 \begin{pmatrix} -1 & -2 \\ 3 & 4 \end{pmatrix}, \quad
# Y^\top Y = \tfrac12 \begin{pmatrix} 5 & 7 \\ 7 & 10 \end{pmatrix}.
# $$
#
# That is half of $RR^\top$. Eq. 19.4 gives $H = \tfrac14 RR^\top$, as we found there.
#
# For a real case we take 1,500 examples of `banana`, which has two features and two curved classes. The other
# examples are the test set. The kernel is Gaussian, with width $\sigma = 1$.


# %%
def woodbury(S: Matrix, R: Matrix, ridge: float) -> Matrix:
    factor = np.linalg.cholesky(S @ S.T + ridge * np.eye(len(S)))
    Y = solve_triangular(factor, S @ R.T, lower=True)
    return (R @ R.T - Y.T @ Y) / ridge  # eq. 19.4


def direct(S: Matrix, R: Matrix, ridge: float) -> Matrix:
    return R @ np.linalg.solve(S.T @ S + ridge * np.eye(S.shape[1]), R.T)  # eq. 19.1


def split(name: str) -> tuple[Matrix, ...]:
    """1,500 examples drawn for training, and the rest, standardised."""
    data = ts.load_dataset(name)
    train, test = np.split(np.random.default_rng(0).permutation(len(data.y)), [1500])
    rows = ts.Standardizer().fit(data.X[train]).transform(data.X)
    return rows[train], data.y[train], rows[test], data.y[test]


small = woodbury(np.array([[-1.0, 1], [1, 1]]), np.array([[2.0, 1], [3, 1]]), 2)
assert np.allclose(4 * small, [[5, 7], [7, 10]])

X, y, X_test, y_test = split("banana")
K, near = gaussian(X, X, 1.0), y == y.min()
extended = np.c_[K, np.ones(len(X))]
S, R = extended[near], extended[~near]

H = woodbury(S, R, 0.1)
twin = ts.TWSVM(sigma=1.0, C=1.0, ridge=0.1, n_landmarks=None)
problem = twin.plane(*twin.class_rows(X, y))
assert np.allclose(H, direct(S, R, 0.1), atol=1e-6)
assert np.allclose(H, problem.dual().hessian.times(np.eye(len(R))), atol=1e-6)
print(f"all three agree on H, {len(H)} by {len(H)}")

# %% [markdown]
# The third $H$ is the library's. A model only states its problem, and the library derives the dual from that,
# as [chapter 25](25_design_your_own_twin.ipynb) explains.
#
# ### One formula for both norms
#
# In eq. 19.4 the rows of $S$ and $R$ appear only through their inner products. Collect these in one *Gram
# matrix* $G$, with the blocks $G_{PP} = SS^\top$, $G_{QP} = RS^\top$ and $G_{QQ} = RR^\top$. Then eq. 19.4 is
#
# $$
# \varepsilon H = G_{QQ} - G_{QP} (G_{PP} + \varepsilon I)^{-1} G_{PQ}.
# $$
#
# A matrix of this form is called a *Schur complement*. It appears whenever some variables of a linear system
# are eliminated. Here they are the variables of $P$.
#
# For $f(x) = K(x, E)\, v + b$, the regulariser of chapter 6 uses the squared *coefficient norm*
# $\lVert v \rVert^2$. The rows of $S$ and $R$ are then those of $[K \;\; e]$, where $K = K(E, E)$. So
# $G = K^2 + ee^\top$. The regulariser of an SVM is the squared *feature norm* $\lVert w \rVert^2$, and a twin
# can use that too. Then the rows of $S$ and $R$ are the feature vectors $\varphi(x)$, each with a 1 appended,
# so $G = K + ee^\top$. The formula stays the same. The feature norm needs fewer operations, since it does not
# multiply $K$ by itself. [Chapter 27](27_why_margins_generalise.ipynb) compares the two norms as
# regularisers.

# %%
for norm, G in {"coefficients": K @ K + 1, "feature": K + 1}.items():
    cross, own = G[np.ix_(~near, near)], G[np.ix_(near, near)] + 0.1 * np.eye(len(S))
    schur = G[np.ix_(~near, ~near)] - cross @ np.linalg.solve(own, cross.T)
    model = ts.TWSVM(sigma=1.0, ridge=0.1, norm=norm)
    dual = model.plane(*model.class_rows(X, y)).dual()
    assert np.allclose(schur / 0.1, dual.hessian.times(np.eye(len(R))), atol=1e-6)

# %% [markdown]
# So one module, [`elimination.py`](../lib/twinsphere/primal/elimination.py), serves every model with a
# squared loss. It takes the Schur complement when $S$ has fewer rows than columns. Otherwise, as with the
# linear kernel, it takes eq. 19.1.
#
# Here is its code for a block of the Schur complement. `self.B` is $Y^\top$, `whiten` solves the triangular
# systems of eq. 19.4, and `H -= ...` subtracts $Y^\top Y$. When $Q$ is large and has many more examples than
# $P$, a column of $Y$ is computed only when the solver first asks for it. The next section shows why that
# saves operations.

# %%
ts.show_source(SchurComplement.restrict)

# %% [markdown]
# ## Working sets
#
# The dual minimises $\tfrac12 \alpha^\top H \alpha - e^\top \alpha$, with every multiplier between 0 and the
# penalty parameter $C$. Often most multipliers are 0 at the optimum. If we knew which ones, we could leave
# their rows and columns out of $H$.
#
# A *working-set method* finds those multipliers while it solves the program.
# ([Chapter 31](31_inside_the_solver.ipynb) gives the general form.) The method uses the gradient,
# $g = H\alpha - e$. A multiplier is *free* if it is strictly between its bounds. It is *misplaced* if it is
# at a bound and violates the KKT conditions there: at 0 with $g_i < 0$, or at $C$ with $g_i > 0$. A *working
# set* $\mathcal{W}$ holds the free multipliers and some of the misplaced ones. Fix all the others, and take a
# step $p$ in these alone. The objective changes by
#
# $$
# g_{\mathcal{W}}^\top\, p + \tfrac12\, p^\top H_{\mathcal{W}\mathcal{W}}\, p, \tag{19.6}
# $$
#
# where the subscripts select rows and columns. Minimising this within the bounds is a small quadratic program
# (QP).
#
# > **Algorithm 19.1. Solving a dual by working sets**
# >
# > *Input:* a way to compute parts of $H$, the bound $C$, and a tolerance. *Output:* the multipliers
# > $\alpha$.
# >
# > 1. Start from $\alpha = 0$.
# > 2. Repeat these steps, a *round*, until the duality gap (eq. 2.15) is below the tolerance:
# >     1. Let $\mathcal{W}$ hold the free multipliers, the worst misplaced one, and some other misplaced
# >        ones.
# >     2. Minimise eq. 19.6 within the bounds, and add the step $p$ to $\alpha_{\mathcal{W}}$.
# >     3. Update the gradient $g$.
#
# The duality gap is that of the whole program, so the result is as accurate as if we had solved it all at
# once. Each round needs only one small block of $H$, and the gradient. The gradient does not need $H$ as a
# matrix: $H\alpha = Rz$, and eq. 19.5 gives $z$ by products of matrices with vectors.
#
# Which misplaced multipliers should we take? The obvious rule takes the *worst*, those with the largest terms
# in the duality gap. We shall also try a *sampled* rule: the single worst, with a random sample of the
# others. To keep the code short, our version receives all of $H$, and records which of its rows it uses.


# %%
def by_working_sets(H: Matrix, sampled: bool, C: float = 1.0) -> tuple[Vector, list, list]:
    """The multipliers, the relative gap at each round, and the multipliers that each round adds."""
    rng, alpha, gaps, taken = np.random.default_rng(0), np.zeros(len(H)), [], []
    while True:
        g = H @ alpha - 1
        terms = g * np.where(g > 0, alpha, alpha - C)  # the terms of eq. 2.15
        gaps.append(terms.sum() / (terms.sum() + alpha @ (1 - g) / 2))
        if gaps[-1] < 1e-6:
            return alpha, gaps, taken
        free = (alpha > 0) & (alpha < C)
        misplaced = np.flatnonzero(~free & (terms > 0))
        misplaced = misplaced[np.argsort(-terms[misplaced], kind="stable")]
        if sampled:
            rng.shuffle(misplaced[1:])
        taken.append(misplaced[:40])
        W = np.r_[np.flatnonzero(free), taken[-1]]
        block, e = H[np.ix_(W, W)], np.ones(len(W))
        # eq. 19.6, written for the new multipliers, α + p
        alpha[W] = solve_qp(QP(Dense(block), block @ alpha[W] - g[W], 0 * e, C * e)).x


alpha, _, taken = by_working_sets(H, sampled=True)
twin.fit(X, y)
assert np.allclose(H @ alpha, twin.function_values(X[~near])[:, 0], atol=1e-3)

pushed = R.T @ alpha
z = (pushed - S.T @ np.linalg.solve(S @ S.T + 0.1 * np.eye(len(S)), S @ pushed)) / 0.1
assert np.allclose(R @ z, H @ alpha, atol=1e-6)  # eq. 19.5

used = len(np.unique(np.concatenate(taken)))
print(f"multipliers above 0: {np.mean(alpha > 1e-6):.0%}")
print(f"under half were ever used: {used < len(H) / 2}")
assert used < len(H) / 2

# %% [markdown]
# Now we can count the operations of the two methods. The direct method, eq. 19.1, forms $S^\top S$, inverts
# it, and multiplies by $R$ and by $R^\top$:
#
# $$
# \tfrac12 m_P m^2 + \tfrac12 m^3 + m_Q m^2 + \tfrac12 m_Q^2 m. \tag{19.7}
# $$
#
# Our method forms $N$ and its factor. Suppose that $t$ examples ever enter a working set. For those it forms
# their columns of $SR^\top$ and of $Y$, and their block of eq. 19.4:
#
# $$
# \begin{aligned}
# & \tfrac12 m_P^2 m + \tfrac16 m_P^3 + t\, m_P m \\
# & \quad {} + \tfrac12 t\, m_P^2 + \tfrac12 t^2 (m + m_P).
# \end{aligned}
# \tag{19.8}
# $$


# %%
def saving(m_P: int, m_Q: int, t: int) -> float:
    m = m_P + m_Q
    old = m_P * m**2 / 2 + m**3 / 2 + m_Q * m**2 + m_Q**2 * m / 2  # eq. 19.7
    new = m_P**2 * (m / 2 + m_P / 6 + t / 2) + t * m_P * m + t**2 * (m + m_P) / 2  # eq. 19.8
    return old / new


for name, t in {"all of H": len(R), "the rows used": used}.items():
    print(f"{name}: about 1/{saving(len(S), len(R), t):.0f} of the work")

# %% [markdown]
# That is the cost of building $H$. Each round adds a small program, and a gradient that takes a few times
# $m^2$ operations. But the direct method must solve one large program instead. The saving grows as $P$
# becomes a smaller fraction of the examples, as it is in HA-MBSVM with many classes.
#
# ### Why sample?
#
# We compare the two rules on the plane, and on the dual of an ordinary SVM. For the SVM we take, as in
# chapter 2, $H_{ij} = y_i y_j (K_{ij} + 1)$, with labels $y_i = \pm 1$.

# %%
signs = np.where(near, -1.0, 1.0)
programs = {"SVM": np.outer(signs, signs) * (K + 1), "plane": H}
rules = {"worst": False, "sampled": True}
gaps, added = {}, {}
for (name, hessian), rule in itertools.product(programs.items(), rules):
    _, gaps[name, rule], added[name, rule] = by_working_sets(hessian, rules[rule])

assert len(gaps["SVM", "worst"]) > 1.5 * len(gaps["SVM", "sampled"])
assert max(len(gaps["plane", rule]) for rule in rules) < 20

# %% tags=["hide-input"]
# alt: The duality gap against the round. For the SVM, the sampled working sets close it in far fewer rounds
#   than the worst ones do. For the plane both rules close it quickly.
histories = {f"{name}, {rule}": history for (name, rule), history in gaps.items()}
ax = plots.convergence(histories, xlabel="round", ylabel="duality gap", log=True)
ax.set_ylim(1e-6, 3)
plt.show()

# %% [markdown]
# **Figure 19.2.** The relative duality gap after each round, for two programs and two rules. On the SVM, the
# sampled rule needs far fewer rounds.
#
# On the plane the rule hardly matters: both finish within 20 rounds. To see why it matters for the SVM, look
# at the examples that each rule adds in its fifth round.

# %% tags=["hide-input"]
# alt: The banana data in grey, twice. On the left the 40 worst examples lie in small clusters. On
#   the right the 40 sampled examples are spread over the data.
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.3), sharey=True)
for j, (ax, rule) in enumerate(zip(axes, rules)):
    ax.scatter(*X.T, s=4, color="#CCCCCC")
    ax.scatter(*X[added["SVM", rule][4]].T, s=18, color=COLOURS[j], marker=MARKERS[j])
    ax.set(title=rule, xlabel="feature 1", ylabel="feature 2")
    ax.label_outer()
plt.show()

# %% [markdown]
# **Figure 19.3.** The 40 examples that each rule adds to the SVM's working set in the fifth round. The worst
# examples (left) are close together, and the sampled ones (right) are spread over the data.
#
# The worst examples are neighbours. They all indicate the same error in the decision boundary. Changing a few
# of their multipliers corrects it, so the rest of the working set adds little. A sample contains examples
# from every part of the boundary. We still take the single worst, so that each round lowers the objective at
# least as much as a step in that multiplier alone. [`exact.py`](../lib/twinsphere/solvers/exact.py) samples
# in this way, with larger sets and a fixed random seed. The seed affects the sequence of steps, but not the
# optimum.
#
# Working sets also save memory. For the SVM, the spheres and the magnetic pole, an entry of $H$ is a kernel
# value, apart from its sign or a constant. So on large data the library computes entries when they are
# needed, and never stores the whole matrix. Updating the gradient needs the column of each multiplier that
# has changed. Most multipliers change only once, from one bound to the other, but the free ones change in
# every round. So [`columns.py`](../lib/twinsphere/primal/columns.py) stores a column only when it is needed
# for the second time, up to a memory limit.
#
# ### Fewer and faster pivots
#
# Each small program is solved by block pivoting, which chapter 31 describes. A *pivot* guesses which
# multipliers are free, and solves a linear system for them with a Cholesky factor.
# [`pivoting.py`](../lib/twinsphere/solvers/pivoting.py) *damps* this step: it adds a multiple of $I$ to the
# matrix, which shortens the step. It can then free many multipliers at once without going far outside the
# bounds, and so needs fewer pivots. An early working set will soon be replaced, so it is solved only to a
# loose tolerance, and pivoting stops as soon as that is met.
#
# With a narrow kernel, most multipliers are free and the factor takes many operations. But the system is then
# often *well conditioned*: its eigenvalues are of similar size. The *conjugate gradient method* solves such a
# system with a few products of $H$ with a vector, and no factor. The library tries it on a large system.
# [`conjugate.py`](../lib/twinsphere/solvers/conjugate.py) stops as soon as its progress shows that the factor
# would be faster. In both cases, the duality gap is checked at the end.
#
# ## A grid search repeats most of its work
#
# Now we turn to the cost of tuning. A fit of HA-MBSVM is a sequence of stages, and each stage depends on only
# a few of the hyperparameters.
#
# | Stage | Depends on |
# |:--|:--|
# | The spheres | their own width $\sigma_s$ and penalty parameter $C_s$ |
# | The partition into blocks | the spheres, and the threshold $\theta$ |
# | A plane's $H$ | its class, the classes that it pushes, and $\sigma$ |
# | Its multipliers | $H$, the penalty parameter $C$ and the margin $d$ |
#
# Three hyperparameters affect the planes only through the partition, and a few classes have only a few
# possible partitions. Different partitions may also have planes in common. We count them on one fold of
# `iris`.

# %%
iris = ts.load_dataset("iris")
fold = train, test = ts.stratified_folds(iris.y, 5)[0]
flowers = ts.Standardizer().fit(iris.X[train]).transform(iris.X)
X_iris, y_iris = flowers[train], iris.y[train]

partitions, planes = [], []
for values in itertools.product(grid["sphere_sigma"], grid["sphere_C"], grid["threshold"]):
    blocks = ts.HAMBSVM(ridge=0.01, **dict(zip(grid, values))).fit(X_iris, y_iris).blocks_
    partitions.append(str(blocks))
    for own, block in itertools.product(np.unique(y_iris), blocks):
        if pushed := tuple(c for c in block if c != own):  # eq. 10.1
            planes.append((own, pushed))

ratios = np.unique([C / d for C in grid["C"] for d in grid["margin"]])
print(f"{len(partitions)} partitions, {len(set(partitions))} distinct")
print(f"{len(planes)} planes, {len(set(planes))} distinct")
print(f"{len(grid['C']) * len(grid['margin'])} pairs C, d, {len(ratios)} distinct ratios")

# %% [markdown]
# The last line matters because, by eq. 10.9, the classifier depends on $C$ and $d$ only through $C/d$. So we
# may put $d = 1$. Each distinct $H$ is then needed for one increasing list of values of $C$. The solutions
# along such a list are called a *regularisation path*, or *path*.
#
# ### Paths
#
# Suppose that we have the optimum $\alpha^\star(C)$, and that no multiplier has reached the upper bound $C$.
# Then, by the KKT conditions (eq. 2.14), the gradient is zero for the free multipliers, and not negative for
# those at 0. The gradient does not contain $C$. So the same conditions hold for any higher bound $C'$:
#
# $$
# \begin{gathered}
# \max_i \alpha_i^\star(C) < C < C' \\
# \Rightarrow \quad \alpha^\star(C') = \alpha^\star(C).
# \end{gathered}
# \tag{19.9}
# $$
#
# The rest of the path then needs no more work. Here is the path of the plane that passes near the class
# versicolor and pushes the class virginica away, at $\sigma = 2$.


# %%
def iris_dual(own: str, pushed: tuple, sigma: float, C: float = 1.0) -> QP:
    P, Q = X_iris[y_iris == own], X_iris[np.isin(y_iris, pushed)]
    E, e = np.vstack([P, Q]), np.ones(len(Q))
    S, R = np.split(np.c_[gaussian(E, E, sigma), np.ones(len(E))], [len(P)])
    return QP(Dense(direct(S, R, 0.01)), e, 0 * e, C * e)


def path_of(dual: QP) -> tuple[Matrix, int]:
    """The multipliers at every ratio, and how many ratios need solving."""
    path = np.array([solution.x for solution in solve_path(dual, ratios)])
    is_bounded = np.isclose(path.max(axis=1), ratios)
    return path, min(is_bounded.sum() + 1, len(ratios))  # eq. 19.9


hard_pair = "Iris-versicolor", ("Iris-virginica",), 2.0
path, needed = path_of(iris_dual(*hard_pair))
separate = np.array([solve_qp(iris_dual(*hard_pair, C)).x for C in ratios])
assert np.allclose(path, separate, atol=1e-4)
assert np.allclose(separate[needed:], separate[needed - 1], atol=1e-4)  # eq. 19.9

state = (path > 1e-7) * 1 + np.isclose(path, ratios[:, None])  # 0, 1 or 2: at 0, free, or at C
changes = np.sum(state[1:] != state[:-1], axis=1)
print(f"{needed} of {len(ratios)} ratios need solving")
print(f"at most {changes.max()} of {path.shape[1]} change state in a step")

# %% tags=["hide-input"]
# alt: The multipliers against the penalty parameter, on logarithmic axes. They rise along the upper bound,
#   leave it one by one, and are all constant after the last one has left.
fig, ax = plt.subplots(figsize=(6.0, 3.4))
ax.loglog(ratios, ratios, "--", color=GREY, label="upper bound")
lines = ax.loglog(ratios, np.where(path > 1e-7, path, np.nan), ".-", color=COLOURS[0], lw=1)
lines[0].set_label("a non-zero multiplier")
ax.axvspan(ratios[needed - 1], ratios[-1], color=COLOURS[2], alpha=0.15, lw=0, label="no more work")
ax.set(xlabel="$C/d$", ylabel=r"$\alpha_i$", ylim=(0.002, 100), xlim=ratios[[0, -1]])
fig.legend(loc="outside upper center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# **Figure 19.4.** The non-zero multipliers of one plane along its path. Once none is at the upper bound (the
# shaded region), they no longer change.
#
# Even before that, neighbouring solutions on the path are similar. The difficult part of a QP is to find each
# multiplier's *state*: at 0, free, or at the upper bound. Few multipliers change their state in one step. So
# `solve_path` starts each program from the previous solution, scaled to the new bound. This is a *warm
# start*.
#
# > **Algorithm 19.2. Solving a path**
# >
# > *Input:* $H$, and increasing values $C_1, C_2, \dots$ *Output:* the multipliers for each value.
# >
# > 1. Solve the dual for $C_1$.
# > 2. For each further value $C_j$:
# >     1. If no multiplier of the previous solution is at its upper bound, reuse that solution (eq. 19.9).
# >     2. Otherwise multiply it by $C_j/C_{j-1}$, and solve the dual for $C_j$ from that start.
#
# In the library, the first function below is the test of step 2.1, written for any change of the bounds. The
# second makes the warm start of step 2.2.

# %%
ts.show_source(is_still_optimal, carried_over)

# %% [markdown]
# Now we can count the planes' programs for the whole grid, on this fold.

# %%
widths, pairs = grid["sigma"], len(grid["C"]) * len(grid["margin"])
duals = [iris_dual(*plane, sigma) for plane in set(planes) for sigma in widths]
counts = {
    "point by point": len(planes) * len(widths) * pairs,
    "distinct planes": len(duals) * pairs,
    "distinct ratios": len(duals) * len(ratios),
    "with eq. 19.9": sum(path_of(dual)[1] for dual in duals),
}
for name, count in counts.items():
    print(f"{name:16} {count:6,} QPs")
assert counts["point by point"] > 100 * counts["with eq. 19.9"]

# %% [markdown]
# More than 99% of the programs are no longer needed. The saving for the spheres is even larger, since the
# 8,505 grid points have only nine pairs of $\sigma_s$ and $C_s$.
#
# ### The memo
#
# A model contains no code for this sharing. Its file states a problem, and the library examines the terms of
# that problem. It keeps each result in a cache, the *memo*: a dictionary whose key is everything that the
# result depends on. When the memo is full, [`memo.py`](../lib/twinsphere/primal/memo.py) drops the least
# recently used results.
#
# | If two problems have the same kernel, and | They share |
# |:--|:--|
# | The same examples and norm | The Gram matrix $G$ |
# | Also the same squared losses and $\varepsilon$ | The Cholesky factor |
# | Also the same examples under the hinge loss | $H$, and a warm start from the nearest solved problem |
# | The same terms altogether | The solution, and its values on the test examples |
#
# The spheres do not depend on the planes' kernel. So their function is marked `@shared`, which keeps its
# results for the whole fold. An ordinary `fit` runs the same code as a grid search, so there is no second,
# fast copy of the model. We run the whole grid, and check some grid points against separate fits.

# %%
search = ts.GridSearch(ts.HAMBSVM(ridge=0.01), grid, cv=[fold], prune=False, n_jobs=1, progress=False)
search.fit(iris.X, iris.y)
for number in np.random.default_rng(0).choice(len(points), 25, replace=False):
    alone = ts.HAMBSVM(ridge=0.01, **dict(zip(grid, points[number]))).fit(X_iris, y_iris)
    assert np.isclose(alone.score(flowers[test], iris.y[test]), search.scores_.flat[number])
print(f"{search.scores_.size:,} scores; the 25 checked agree")

# %% [markdown]
# ### Batches of hyperparameters
#
# When so little arithmetic is left, the largest cost is the Python code that runs for each grid point. So the
# search does not call the model once for each value of $C$. It sets `C` to a *batch*, an object that holds
# all the values. Arithmetic on a batch gives a batch. So `self.C * hinge(...)` passes all the values to the
# solver, which receives a whole path.
#
# But an `if` statement needs a single answer. If the values in a batch give different answers, the search
# divides them into groups that agree, and runs the model again on each group. So every grid point takes the
# same steps as in a separate fit. [`batch.py`](../lib/twinsphere/primal/batch.py) does this. We count the
# problems that two models state, on a grid of eight values of $C$.


# %%
@dataclass
class Counted(ts.TWSVM):
    def plane(self, near: Rows, far: Rows) -> Problem:
        stated.append(type(self))
        return super().plane(near, far)


@dataclass
class Branching(Counted):
    def plane(self, near: Rows, far: Rows) -> Problem:
        return super().plane(near, far if self.C < 1 else far[::2])


stated, penalties = [], {"C": list(2.0 ** np.arange(-4, 4))}
halves = [(np.arange(100), np.arange(100, 200))]
for kind in Counted, Branching:
    found = ts.GridSearch(kind(ridge=0.1), penalties, halves, standardize=False, n_jobs=1)
    found.fit(X[:200], y[:200])
    print(f"{kind.__name__}: {stated.count(kind) - 2} problems")  # without the two of the final fit
    separate = [kind(C=C, ridge=0.1).fit(X[:100], y[:100]) for C in penalties["C"]]
    assert np.allclose(found.scores_, [model.score(X[100:200], y[100:200]) for model in separate])

# %% [markdown]
# Separate fits state 16 problems, two for each value of $C$. The first model stated each of its two planes
# once. The second stated them once for $C < 1$ and once for the other values.
#
# ### Several processor cores
#
# Different folds share nothing, and different kernels share little. So a search makes one task for each fold
# and kernel, and [`cores.py`](../lib/twinsphere/evaluation/search/cores.py) divides the tasks among
# processes. Starting a process takes time, and so does sending it a task. The first process therefore begins
# at once, and estimates how much work is left. It uses other processes only if they would save more time than
# they take to start. `n_jobs` sets the number of cores, and has no effect on the scores.
#
# ### Pruning
#
# A grid point that scores badly on the first folds is rarely the best in the end. *Pruning* drops such points
# early. With `prune=True`, a search keeps only the best third of the remaining grid points after each fold,
# by their mean score so far. It also keeps any that are tied with them. Without ties, five folds then need
# $1 + \tfrac13 + \tfrac19 + \dots$, or about 1.5 fits for each grid point, in place of 5. The real saving is
# smaller, because small folds give many ties, and the remaining grid points share less work. A dropped grid
# point has the mean score NaN ("not a number").
#
# Pruning can drop the grid point that would have been selected, so it is not an exact method like the others.
# But it sees only the training examples. So [nested cross-validation](17_tuning.ipynb) still has no selection
# bias: it measures the pruned search. `compare` and the command line prune by default, and `prune=False` or
# `--no-prune` turns that off. `GridSearch` alone does not prune by default, so that its table of scores is
# complete.
#
# ## One decomposition for every ε
#
# The least-squares models of chapter 15 have no iterative solver, so a warm start cannot help them. But their
# linear systems have a form that allows another kind of sharing:
#
# $$
# (N + \varepsilon I)\, z = q. \tag{19.10}
# $$
#
# Here $N$ is a new symmetric matrix and $q$ a vector. For LSTSVM, by eq. 15.4, $N = S^\top S + C R^\top R$
# and $q = -C R^\top e$. A grid search needs $z$ for many values of $\varepsilon$, and each would need its own
# Cholesky factor.
#
# A symmetric matrix has an *eigendecomposition* $N = V \Lambda V^\top$. The columns of $V$ are its
# eigenvectors, and the diagonal matrix $\Lambda$ holds its eigenvalues. $V$ is *orthogonal*, which means that
# $VV^\top = I$. Since $\varepsilon I = V (\varepsilon I) V^\top$,
#
# $$
# N + \varepsilon I = V (\Lambda + \varepsilon I) V^\top. \tag{19.11}
# $$
#
# So regularisation adds $\varepsilon$ to each eigenvalue, and does not change the eigenvectors. The inverse
# of $V$ is $V^\top$, so
#
# $$
# z = V (\Lambda + \varepsilon I)^{-1} V^\top q. \tag{19.12}
# $$
#
# Multiplying by an orthogonal matrix is a rotation, perhaps with a reflection. So read eq. 19.12 from the
# right: rotate $q$, divide each entry by a number, and rotate back. Once we have $V$ and $V^\top q$, each
# further $\varepsilon$ costs one product of a matrix with a vector.
#
# **By hand.** Let $N$ have the rows $(2, 1)$ and $(1, 2)$. Its eigenvector $(1; 1)$ has the eigenvalue 3, and
# $(1; -1)$ has the eigenvalue 1. The vector $q = (2; 0)$ is the sum of those two. So, for every
# $\varepsilon$,
#
# $$
# z = \frac{(1; 1)}{3 + \varepsilon} + \frac{(1; -1)}{1 + \varepsilon}.
# $$


# %%
def for_every_ridge(N: Matrix, q: Vector, ridges: Vector) -> Matrix:
    eigenvalues, V = np.linalg.eigh(N)
    return V @ ((V.T @ q)[:, None] / (eigenvalues[:, None] + ridges))  # eq. 19.12


ridges = 4.0 ** np.arange(-4, 5)
by_hand = np.outer([1, 1], 1 / (3 + ridges)) + np.outer([1, -1], 1 / (1 + ridges))
N, q = np.array([[2, 1], [1, 2]]), np.array([2, 0])
assert np.allclose(for_every_ridge(N, q, ridges), by_hand)

few, own = np.c_[K[:200, :200], np.ones(200)], ~near[:200]  # the plane of class +1
N, q = few.T @ few, -few[~own].sum(axis=0)  # with C = 1
solutions = for_every_ridge(N, q, ridges)
for ridge, z in zip(ridges, solutions.T):
    model = ts.LSTSVM(C=1, sigma=1.0, ridge=ridge).fit(X[:200], y[:200])
    assert np.allclose(few @ z, model.function_values(X[:200])[:, 1], atol=1e-6)
print(f"one decomposition, {len(ridges)} planes")

# %% [markdown]
# The library does only the first part of the eigendecomposition. An eigenvalue routine first rotates $N$ into
# a *tridiagonal* matrix $T$, which is zero except on the diagonal and next to it. It then iterates until $T$
# is diagonal. But eqs. 19.11 and 19.12 hold just as well with $T$ in place of $\Lambda$, and its rotation in
# place of $V$. And a tridiagonal system needs only a few operations for each variable.
#
# For an $a \times a$ matrix, the reduction to $T$ takes $2a^3/3$ operations, as many as four Cholesky
# factors. So [`ridge.py`](../lib/twinsphere/solvers/ridge.py) uses it for five or more values of
# $\varepsilon$ (`FEW_RIDGES`), unless the matrix is very small. The source shows the three cases: one value,
# many values, and a few.

# %%
ts.show_source(RidgeSystem.solve)

# %% [markdown]
# The two planes of LSTSVM can also share one reduction. The second plane's matrix is
# $R^\top R + C' S^\top S$, with its own penalty parameter $C'$. By default $C' = 1/C$, so this matrix is
# $N/C$. The second system is then eq. 19.10 with the same $N$, and with $C\varepsilon$ in place of
# $\varepsilon$.
#
# We check the tridiagonal form against the eigendecomposition.

# %%
T, rotation = hessenberg(N, calc_q=True)  # tridiagonal, as N is symmetric
assert np.allclose(np.triu(T, 2), 0) and np.allclose(np.tril(T, -2), 0)
for ridge, z in zip(ridges, solutions.T):
    rotated = np.linalg.solve(T + ridge * np.eye(len(T)), rotation.T @ q)
    assert np.allclose(rotation @ rotated, z, atol=1e-6)

from_library = Tridiagonal(N.copy()).solve(ridges, np.tile(q[:, None], len(ridges)))
assert np.allclose(from_library, solutions, atol=1e-6)

# %% [markdown]
# ### Leave-one-out from one fit
#
# *Leave-one-out cross-validation* has one fold for each example, so it normally needs $m$ fits. A
# least-squares problem needs only one. Let it fit the targets $t$ with the values $f = \Phi z$, where $\Phi$
# has a row for each example and $z = (\Phi^\top \Phi + \varepsilon I)^{-1} \Phi^\top t$. Then $f$ is a linear
# function of $t$. The coefficient $h_i$ of $t_i$ in $f_i$ is called the *leverage* of example $i$.
#
# Now fit without the loss of example $i$, and let $f_{-i}$ be the value of that fit at example $i$. Put the
# example back, but with the target $f_{-i}$. Its loss is then zero, so the same fit is still the optimum. In
# other words, changing the target from $t_i$ to $f_{-i}$ changes the value from $f_i$ to $f_{-i}$. By
# linearity, that change is also $h_i (f_{-i} - t_i)$. So $f_{-i} = f_i + h_i (f_{-i} - t_i)$, or
#
# $$
# f_{-i} = \frac{f_i - h_i t_i}{1 - h_i}.
# $$
#
# One fit thus gives the values of $m$ fits, and eq. 19.12 gives them for every $\varepsilon$.
# `GridSearch(..., cv="loo")` works in this way. Under the coefficient norm the example must also be removed
# from $E$, and [`leave_one_out.py`](../lib/twinsphere/primal/leave_one_out.py) corrects for that too.

# %%
targets = np.where(own, 0.0, -1.0)
hat = few @ np.linalg.solve(N + np.eye(len(N)), few.T)  # f = hat @ targets, with ε = 1
left_out = (hat @ targets - hat.diagonal() * targets) / (1 - hat.diagonal())
for i in range(5):
    others, their_targets = np.delete(few, i, axis=0), np.delete(targets, i)
    z = np.linalg.solve(others.T @ others + np.eye(len(N)), others.T @ their_targets)
    assert np.isclose(few[i] @ z, left_out[i])

# %% [markdown]
# ## Landmarks
#
# So far we have only divided the work by a constant factor. A plane still costs a multiple of $m^3$
# operations, so ten times as many examples need a thousand times the work. For large data we must accept an
# approximation.
#
# [Chapter 1](01_kernels.ipynb) found that most eigenvalues of a Gaussian kernel matrix can be almost zero.
# The feature vectors $\varphi(x_i)$ then lie close to a subspace of low dimension. So choose $\ell$ training
# examples, the *landmarks* $L$, and work in the subspace that their feature vectors span. **This approximates
# the kernel, and does not otherwise change the model's problem.** Every example still has its loss in the
# fit.

# %% tags=["hide-input"]
# alt: The twin SVM's regions on the banana data with 8 landmarks and with 40, which are marked by stars. With
#   8 the decision boundary is poor. With 40 it follows the two classes.
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.4), sharey=True)
for ax, count in zip(axes, (8, 40)):
    model = ts.TWSVM(sigma=1.0, ridge=0.1, n_landmarks=count, landmark_tol=0).fit(X, y)
    plots.decision_regions(model, X[:300], y[:300], ax=ax, planes=False, support_vectors=False, legend=False)
    ax.scatter(*model.basis_.T, marker="*", s=110, color="black", edgecolors="white", lw=0.5, zorder=5)
    ax.set_title(f"{count} landmarks: {model.score(X_test, y_test):.0%} correct")
    ax.label_outer()
plt.show()

# %% [markdown]
# **Figure 19.5.** The twin SVM on `banana`, with its landmarks marked by stars. Eight landmarks give a poor
# decision boundary, and 40 give one that follows the two classes.
#
# ### The Nyström approximation
#
# The kernel is $k(x, x') = \varphi(x)^\top \varphi(x')$. We replace each feature vector by its *projection*:
# the nearest linear combination of the landmarks' feature vectors. If a combination has the coefficients $v$,
# its squared distance from $\varphi(x)$ is
#
# $$
# k(x, x) - 2 K(x, L)\, v + v^\top K(L, L)\, v. \tag{19.13}
# $$
#
# The gradient in $v$ is zero when $K(L, L)\, v = K(L, x)$. Two projections, with coefficients $v$ and $v'$,
# have the inner product $v^\top K(L, L)\, v'$. Substituting for both gives a new kernel, the *Nyström
# approximation*:
#
# $$
# \tilde k(x, x') = K(x, L)\, K(L, L)^{-1} K(L, x'). \tag{19.14}
# $$
#
# As for eq. 19.4, write the inverse as $(\Gamma^{-1})^\top \Gamma^{-1}$, where $\Gamma$ is now the Cholesky
# factor of $K(L, L)$:
#
# $$
# \begin{gathered}
# \tilde k(x, x') = \psi(x)^\top \psi(x'), \\
# \text{where} \quad \Gamma\, \psi(x) = K(L, x).
# \end{gathered}
# \tag{19.15}
# $$
#
# The $\ell$ numbers $\psi(x)$ are the *Nyström features* of $x$. Inserting the best $v$ into eq. 19.13 gives
# the squared error of the projection. It is called the *residual*:
#
# $$
# r(x) = k(x, x) - \lVert \psi(x) \rVert^2 \ge 0. \tag{19.16}
# $$
#
# **By hand.** On a line, with $\sigma = 1$, take the single landmark 0. Then $\Gamma = 1$ and
# $\psi(x) = \exp(-x^2/2)$. The residual is $1 - \exp(-x^2)$. That is zero at the landmark, 0.63 at a distance
# of 1, and 0.98 at a distance of 2. So a landmark helps only the points within about one kernel width of it.
#
# Let the rows of $\Psi$ be the Nyström features of the examples $E$, so that their kernel matrix is
# $\Psi \Psi^\top$. A function $\tilde K(x, E)\, v + b$ is then $\psi(x)^\top w + b$, with only $\ell$ weights
# $w = \Psi^\top v$. Its squared feature norm is $\lVert w \rVert^2$. For its coefficient norm, take the
# shortest $v$ that gives this $w$. A component of $v$ that is orthogonal to the columns of $\Psi$ adds length
# and does not change $w$. So the shortest $v$ is a combination of those columns, namely
# $\Psi (\Psi^\top \Psi)^{-1} w$, and
#
# $$
# \lVert v \rVert^2 = w^\top (\Psi^\top \Psi)^{-1} w. \tag{19.17}
# $$
#
# Under either norm we have a linear model with $\ell$ features and a quadratic regulariser. Its $S$ has more
# rows than columns, so we return to eq. 19.1, with the matrix of the regulariser in place of $I$. That takes
# $m\ell$ kernel values, and a small multiple of $m\ell^2$ operations. Both are *linear* in the number of
# examples.
#
# Most of those operations form the *scatter matrix* $S^\top S$. It is a sum over the examples, and so a sum
# over the classes. When many planes use the same features, the library computes each class's part once, and
# each plane adds up the parts that it needs. The part of a small class would take much more memory than its
# examples do. So small classes are joined into *bundles*, and one part is kept for each bundle.
#
# If our derivation is correct, a model with landmarks equals the same model with the kernel $\tilde k$ and no
# landmarks.


# %%
def nystroem_features(rows: Matrix, L: Matrix, sigma: float) -> Matrix:
    factor = np.linalg.cholesky(gaussian(L, L, sigma))
    return solve_triangular(factor, gaussian(L, rows, sigma), lower=True).T  # eq. 19.15


def nystroem_kernel(L: Matrix) -> Callable:
    return lambda A, B: nystroem_features(A, L, 1.0) @ nystroem_features(B, L, 1.0).T


lost = 1 - nystroem_features(np.c_[[0.0, 1, 2]], np.zeros((1, 1)), 1.0).ravel() ** 2
assert np.allclose(lost, [0, 0.63, 0.98], atol=0.005)  # eq. 19.16

for model in ts.SVC(), ts.TWSVM(ridge=0.1, norm="coefficients"), ts.TWSVM(ridge=0.1, norm="feature"):
    reduced = model.set_params(sigma=1.0, n_landmarks=20).fit(X[:400], y[:400]).function_values(X_test)
    model.set_params(kernel=nystroem_kernel(model.basis_), n_landmarks=None).fit(X[:400], y[:400])
    assert np.allclose(reduced, model.function_values(X_test), atol=1e-4)
print("all three agree")

# %% [markdown]
# ### Choosing the landmarks
#
# If every example is equally likely to be drawn, which we call *uniform* drawing, many landmarks lie where
# the data are dense. They are then close together, and each adds little. The residual shows where a landmark
# is still needed. So draw each new landmark with a probability proportional to its residual. The component of
# its feature vector outside the present subspace gives every example one more Nyström feature. For the new
# landmark $x_j$,
#
# $$
# \psi_{\text{new}}(x) = \frac{k(x, x_j) - \psi(x)^\top \psi(x_j)}{\sqrt{r(x_j)}}, \tag{19.18}
# $$
#
# and by eq. 19.16 each residual falls by the square of that. This is one step of a Cholesky factorisation of
# $K$, in which row $j$ is eliminated next and is called the *pivot*. (This is not the pivot of block
# pivoting.) So the method is called *randomly pivoted Cholesky*. It needs only one column of $K$ for each
# landmark, and the residuals tell it when to stop.
#
# > **Algorithm 19.3. Choosing landmarks by randomly pivoted Cholesky**
# >
# > *Input:* the examples, a kernel, and a tolerance (the library's `landmark_tol`). *Output:* the landmarks.
# >
# > 1. Start with no landmarks, and with the residuals $r(x_i) = k(x_i, x_i)$.
# > 2. Repeat until the sum of the residuals is at most the tolerance times $\sum_i k(x_i, x_i)$:
# >     1. Draw a landmark $x_j$ with a probability proportional to $r(x_j)$.
# >     2. Compute the new feature of every example (eq. 19.18).
# >     3. Subtract its square from that example's residual.


# %%
def random_pivots(rows: Matrix, sigma: float, tol: float) -> list[int]:
    rng, chosen = np.random.default_rng(0), []
    features, residual = np.empty((len(rows), 0)), np.ones(len(rows))  # k(x, x) = 1
    while residual.mean() > tol:
        j = rng.choice(len(rows), p=residual / residual.sum())
        column = gaussian(rows, rows[[j]], sigma)[:, 0] - features @ features[j]
        features = np.c_[features, column / np.sqrt(residual[j])]  # eq. 19.18
        residual = np.maximum(residual - features[:, -1] ** 2, 0)
        chosen.append(j)
    return chosen


def mean_residual(L: Matrix, sigma: float) -> float:
    return 1 - np.mean(np.sum(nystroem_features(X, L, sigma) ** 2, axis=1))  # eq. 19.16


print("   σ  landmarks  pivoted  uniform")
for sigma in (2.0, 1.0, 0.5):
    L = X[random_pivots(X, sigma, tol=1e-3)]
    pivoted, uniform = mean_residual(L, sigma), mean_residual(X[: len(L)], sigma)  # X is in random order
    print(f"{sigma:4} {len(L):10} {pivoted:8.4f} {uniform:8.4f}")
    assert pivoted <= 1e-3 < uniform

# %% [markdown]
# A narrower kernel needs more landmarks for the same tolerance. At each width, the same number of uniformly
# drawn landmarks leaves a larger mean residual.
#
# [`landmarks.py`](../lib/twinsphere/primal/landmarks.py) draws several pivots at a time, from a sample of the
# examples. It stops at `landmark_tol` or at `n_landmarks`, whichever comes first. In its source, `columns` is
# the numerator of eq. 19.18 for the drawn examples, and `whiten` does the division.

# %%
ts.show_source(landmarks.random_pivots)

# %% [markdown]
# The library chooses landmarks for each class separately, so that a minority class has enough (exercise 5). A
# problem on some of the classes uses the landmarks of those classes. The models contain no code for this:
# [`gram.py`](../lib/twinsphere/primal/gram.py) makes their matrices, whether the kernel is full, linear or
# approximated.
#
# ### Experiment: how many landmarks?
#
# We try the twin SVM and the magnetic pole (MPMMFC), untuned, on `banana` and on `satimage`, which has 36
# features and six classes. Each is trained on 1,500 examples and tested on 2,000 others. We average over two
# random draws of the landmarks.

# %%
sizes, kinds, curves = [12, 25, 50, 100, 200], (ts.TWSVM, ts.MPMMFC), {}
for name in ("banana", "satimage"):
    rows, labels, new_rows, new_labels = split(name)
    held_out = new_rows[:2000], new_labels[:2000]
    for kind in kinds:
        fixed = {"landmark_tol": 0} | ({"ridge": 0.1} if kind is ts.TWSVM else {})
        models = [kind(n_landmarks=n, random_state=seed, **fixed) for n in sizes for seed in range(2)]
        models.append(kind(n_landmarks=None, **fixed))
        scores = [100 * model.fit(rows, labels).score(*held_out) for model in models]
        curves[name, kind] = np.reshape(scores[:-1], (-1, 2)).mean(axis=1), scores[-1]

for kind in kinds:
    reduced, full = curves["banana", kind]
    assert np.all(np.abs(full - reduced[2:]) < 1)
    reduced, full = curves["satimage", kind]
    assert np.all(np.diff(reduced) > 0) and abs(full - reduced[-1]) < 2

# %% tags=["hide-input"]
# alt: Accuracy against the number of landmarks for the twin SVM and the magnetic pole. On banana both reach
#   the accuracy of the full kernel by 50 landmarks. On satimage they approach it more slowly.
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.4), sharey=True)
for ax, name in zip(axes, ("banana", "satimage")):
    for j, kind in enumerate(kinds):
        reduced, full = curves[name, kind]
        ax.semilogx(sizes, reduced, marker=MARKERS[j], color=COLOURS[j], label=kind.__name__)
        ax.axhline(full, color=COLOURS[j], ls=("--", ":")[j], label="its full kernel")
    ax.set(title=name, xlabel="landmarks allowed", ylabel="test accuracy (%)")
    ax.set_xticks(sizes, sizes)
    ax.minorticks_off()
    ax.label_outer()
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# **Figure 19.6.** Test accuracy against the number of landmarks. The horizontal lines show each model with
# the full kernel. The data with more features (right) need more landmarks.
#
# On `banana`, which has two features, 50 landmarks bring both models within one percentage point of the full
# kernel. On `satimage` the accuracy rises more slowly. With 200 landmarks it is within two percentage points.
# A practical rule is to double $\ell$ until the accuracy on held-out examples stops rising.
#
# Now we measure the cost. A model accepts any function as its kernel, so we give it one that counts the
# values that it computes. Python's `tracemalloc` tells us the *peak memory*, the most that was in use at one
# time.


# %%
def counting_kernel(A: Matrix, B: Matrix) -> Matrix:
    computed.append(len(A) * len(B))
    return gaussian(A, B, 1.0)


def cost(job: Callable, *arguments: Matrix) -> tuple[int, float]:
    """The kernel values that a job computes, and its peak memory in MB."""
    computed.clear()
    tracemalloc.start()
    job(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return sum(computed), peak / 1e6


computed, X_all, y_all = [], np.vstack([X, X_test]), np.r_[y, y_test]
trials = {
    "TWSVM, full kernel": (ts.TWSVM(ridge=0.1, n_landmarks=None), [300, 600, 1200]),
    "TWSVM, 50 landmarks": (ts.TWSVM(ridge=0.1, n_landmarks=50), [300, 600, 1200, 2400, 4800]),
    "MPMMFC, 50 landmarks": (ts.MPMMFC(n_landmarks=50), [300, 600, 1200, 2400, 4800]),
}
costs = {}
print("kernel values, when the examples double")
for name, (model, ms) in trials.items():
    model.set_params(kernel=counting_kernel, landmark_tol=0)
    costs[name] = np.array([cost(model.fit, X_all[:m], y_all[:m]) for m in ms])
    values, memory = costs[name][-1] / costs[name][-2]
    print(f"{name:21} × {values:.0f}")
    assert memory < 2.5 if model.n_landmarks == 50 else memory > 3

# %% tags=["hide-input"]
# alt: Kernel values and peak memory against the number of examples, on logarithmic axes. The full kernel's
#   lines rise steeply. The lines for landmarks are lower, and rise about half as steeply.
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.5))
for column, (ax, label) in enumerate(zip(axes, ("kernel values", "peak memory (MB)"))):
    for j, (name, (_, ms)) in enumerate(trials.items()):
        ax.loglog(ms, costs[name][:, column], ("-", "--", ":")[j], marker=MARKERS[j], label=name)
    ax.set(xlabel="training examples", ylabel=label)
    ax.set_xticks([300, 1200, 4800], ["300", "1,200", "4,800"])
    ax.minorticks_off()
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# **Figure 19.7.** The kernel values and the peak memory of one fit, on logarithmic axes. They grow
# quadratically with the full kernel, and about linearly with landmarks.
#
# With the full kernel, twice as many examples need four times as many kernel values. With landmarks they need
# twice as many. That solves the second problem, the cost of large data sets.
#
# The default, `n_landmarks="auto"`, keeps the full kernel while that is practical, and takes landmarks for
# larger data. With many classes it chooses the number of landmarks from a limit on the operations. The
# [API](reference/api.md#size-limits) gives the limits, and a fitted model's `n_landmarks_` says how many it
# used.
#
# ## Prediction in blocks
#
# A model may have hundreds of planes, but each is a weighted sum of kernel values with the same training
# examples $E$. So we collect their coefficients as the columns of one matrix $Z$, with a zero where a plane
# does not use an example. For new points $X'$, the values of all the planes, before their offsets are added,
# are
#
# $$
# K(X', E)\, Z. \tag{19.19}
# $$
#
# Each kernel value is computed once, however many planes use it. And each row of the result needs only its
# own row of $K(X', E)$. So [`kernels.py`](../lib/twinsphere/kernels.py) takes a block of new points, computes
# its kernel values, multiplies them by $Z$, and discards them.


# %%
def in_blocks(new: Matrix, E: Matrix, Z: Matrix, step: int = 300) -> Matrix:
    starts = range(0, len(new), step)
    return np.vstack([gaussian(new[i : i + step], E, 1.0) @ Z for i in starts])


ours = in_blocks(X_test, twin.basis_, twin.weights_) + twin.intercept_
assert np.allclose(ours, twin.function_values(X_test))

many = np.tile(X_test, (2, 1))
print(f"the whole matrix: {8 * len(many) * len(twin.basis_) / 1e6:.0f} MB")
_, peak = cost(twin.predict, many)
print(f"predict stays under 20 MB: {peak < 20}")
assert peak < 20

# %% [markdown]
# The number of operations is the same. But a small block fits in the processor's fast memory, its *cache*,
# and the memory needed hardly grows with the number of new points.
#
# ## Two pools of threads
#
# One cost appears in none of our counts. Matrix products and factorisations are done by a library called BLAS
# (Basic Linear Algebra Subprograms). It can divide its work among several *threads*, which run on different
# cores. As usually installed, NumPy and SciPy each have their own BLAS, with its own set, or *pool*, of
# threads. After a call, one pool keeps its cores busy for a short time, waiting for more work. If the next
# call goes to the other pool, the two compete for the same cores.
#
# A fit alternates between NumPy and SciPy all the time, so on small matrices two cores can be slower than
# one. Therefore [`threads.py`](../lib/twinsphere/threads.py) limits BLAS to one thread, except for large
# matrices. The same effect can make your own code unexpectedly slow.
#
# ## When not to use them
#
# - **The Woodbury identity, with a tiny $\varepsilon$.** Eq. 19.4 subtracts two nearly equal matrices and
#   divides by $\varepsilon$, which magnifies the rounding errors (exercise 1). The library checks for this.
#   It then uses a slower method, a QR factorisation, which never forms $SS^\top$ or $S^\top S$.
# - **Working sets, when most multipliers are free.** The small program is then nearly the whole one. This is
#   common with a narrow kernel.
# - **Shared solutions, with the fruit-fly solver** of [chapter 9](09_fruit_flies.ipynb). Eqs. 10.9 and 19.9
#   hold at the optimum, which that solver does not reach. It can share partitions and Hessians, but must
#   search again for every $C$ and $d$.
# - **Shared planes, with many classes.** A grid can then have many more distinct planes (exercise 2).
# - **Landmarks, with a narrow kernel** (exercise 3). They change the kernel, and so the fitted function. It
#   then depends on a random seed, and `duality_gap_` refers to the problem with the approximate kernel.
#
# The search for nearest neighbours, which the memberships of [chapter 13](13_memberships.ipynb) need, would
# still have a quadratic cost. So with landmarks the library splits a large class into parts of a few thousand
# examples, and finds each example's neighbours within its part. Even then the total cost need not be linear,
# because the solver's number of rounds may grow with $m$.
#
# ## Where we depart from the papers
#
# The papers do not solve either problem, so none of these methods comes from them. The methods are standard
# in numerical linear algebra. Below the size limits the library solves the papers' own problems. To compare
# with a paper on larger data, set `n_landmarks=None`.
#
# ## Try it
#
# How many landmarks does a model need? The twin SVM on the left has the full kernel. The one on the right has
# the Nyström approximation, with only four landmarks.

# %% tags=["explorer"]
approximate = ts.TWSVM(sigma=1.0, n_landmarks=4, landmark_tol=0)
ts.explore((ts.TWSVM(sigma=1.0), approximate), preset="moons", controls=["n_landmarks", "sigma"])

# %% [markdown]
# - Raise `n_landmarks` on the right to 6, and then to 10. With 10 landmarks, every one of the 70 points is
#   classified correctly, as with the full kernel.
# - Lower `sigma` to 0.3 in both models. The full kernel still classifies every point correctly, but 10
#   landmarks do not. Each now helps only the points close to it. Raise `n_landmarks` to 30, and the errors
#   disappear.
#
# ## Summary
#
# - The Woodbury identity replaces a large linear system by a small one. Working sets need only a part of the
#   Hessian.
# - Most fits of a grid search repeat earlier work. A memo, warm starts and one decomposition for every
#   $\varepsilon$ remove the repetition, and change no score.
# - Pruning saves more work, but may select another grid point.
# - The Nyström approximation with $\ell$ landmarks needs $m\ell$ kernel values in place of $m^2$. It works
#   best with a wide kernel and few features.
#
# The Woodbury identity, with $N = SS^\top + \varepsilon I$ (eq. 19.3):
#
# $$
# (S^\top S + \varepsilon I)^{-1} = \frac{I - S^\top N^{-1} S}{\varepsilon}.
# $$
#
# The solution for every $\varepsilon$ from one eigendecomposition (eq. 19.12):
#
# $$
# z = V (\Lambda + \varepsilon I)^{-1} V^\top q.
# $$
#
# The Nyström approximation (eq. 19.14):
#
# $$
# \tilde k(x, x') = K(x, L)\, K(L, L)^{-1} K(L, x').
# $$
#
# ## Quick questions
#
# **Question 1.** $S$ has 100 rows and 1,000 columns. How many times fewer operations does the Cholesky factor
# take with eq. 19.3?
#
# <details>
# <summary>Answer</summary>
#
# The matrix is ten times smaller on each side, and the count grows as the cube of the size. So it takes a
# thousand times fewer.
#
# </details>

# %% [markdown]
# **Question 2.** With $C = 4$, the largest multiplier at the optimum is 2.5. What is the optimum for
# $C = 100$?
#
# <details>
# <summary>Answer</summary>
#
# The same multipliers, by eq. 19.9.
#
# </details>

# %% [markdown]
# **Question 3.** What is the residual of a landmark itself? Can Algorithm 19.3 draw it again?
#
# <details>
# <summary>Answer</summary>
#
# Its feature vector lies in the subspace, so its residual is zero. Its probability of being drawn again is
# therefore zero too.
#
# </details>

# %% [markdown]
# **Question 4.** Which two methods of this chapter can change the model that you get?
#
# <details>
# <summary>Answer</summary>
#
# Landmarks, which approximate the kernel, and pruning, which may drop the best grid point.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** Rounding changes an entry of $RR^\top$ by about $10^{-16}$ of its size. What does that do to
# $H$ in eq. 19.4? Try $\varepsilon = 10^{-9}$ with the linear kernel, on the `banana` data.
#
# <details>
# <summary>Solution</summary>
#
# The error is divided by $\varepsilon$. With the linear kernel $S^\top S$ is itself invertible, so the true
# $H$ stays bounded as $\varepsilon$ falls, while the error grows. At $\varepsilon = 10^{-9}$ the error is
# more than $10^{-5}$ times the largest entry. The library is far more accurate. It would not use the Woodbury
# identity here in any case, because $S$ has more rows than columns.
#
# </details>

# %% tags=["solution"]
# Solution 1
S1, R1 = (np.c_[X[part][:200], np.ones(200)] for part in (near, ~near))
true = direct(S1, R1, 1e-9)
model = ts.TWSVM(kernel="linear", ridge=1e-9)
sides = model.class_rows(np.vstack([S1, R1])[:, :-1], np.repeat([0, 1], 200))
careful = model.plane(*sides).dual().hessian.times(np.eye(200))
assert np.abs(woodbury(S1, R1, 1e-9) - true).max() > 1e-5 * true.max()
assert np.abs(careful - true).max() < 1e-10 * true.max()

# %% [markdown]
# **Exercise 2.** With $M$ classes, how many distinct planes can HA-MBSVM have at one kernel width, over all
# possible partitions? Compare with the count for `iris`.
#
# <details>
# <summary>Solution</summary>
#
# A plane belongs to one of $M$ classes, and pushes a non-empty subset of the other $M - 1$. That makes
# $M (2^{M-1} - 1)$ planes. For three classes it is 9, and our grid needed them all. For seven it is 441. The
# saving is then large only if the spheres produce few distinct partitions.
#
# </details>

# %% tags=["solution"]
# Solution 2
assert [M * (2 ** (M - 1) - 1) for M in (3, 7)] == [len(set(planes)), 441]

# %% [markdown]
# **Exercise 3.** Eq. 19.16 needs no labels and no fit. Use it to assess 25 random landmarks on `banana`, at
# the kernel widths 1, 0.3 and 0.1.
#
# <details>
# <summary>Solution</summary>
#
# For the Gaussian kernel $k(x, x) = 1$, so the residual is the fraction of $\lVert \varphi(x) \rVert^2$ that
# the projection loses. At a width of 1 little is lost. At 0.1 most is lost: a typical example is many widths
# from the nearest landmark, and its projection is almost zero. A narrow kernel needs many more landmarks.
#
# </details>

# %% tags=["solution"]
# Solution 3
for sigma in (1.0, 0.3, 0.1):
    print(f"σ = {sigma}: {mean_residual(X[:25], sigma):.0%} lost on average")

# %% [markdown]
# **Exercise 4.** LSTPMSVM has no parameter $\varepsilon$. Its system, eq. 15.12, is
# $(I + C S^\top S)\, z = C S^\top e - \nu R^\top e$. Can one decomposition serve every $C$ and every $\nu$?
# Can one serve every $C$ in LSTSVM?
#
# <details>
# <summary>Solution</summary>
#
# Divide by $C$. The result is eq. 19.10, with $N = S^\top S$ and $\varepsilon = 1/C$. The weight $\nu$ is
# only on the right-hand side, so one decomposition serves both. In LSTSVM, $C$ multiplies $R^\top R$ and not
# $S^\top S$. That changes the eigenvectors of their sum, so eq. 19.12 needs a new decomposition for each $C$.
#
# </details>

# %% tags=["solution"]
# Solution 4
S4, R4 = few[own], few[~own]
eigenvalues, V = np.linalg.eigh(S4.T @ S4)
for C, nu in itertools.product((0.5, 8.0), (0.1, 1.0)):
    z = V @ (V.T @ (S4.sum(axis=0) - nu / C * R4.sum(axis=0)) / (eigenvalues + 1 / C))
    model = ts.LSTPMSVM(C=C, nu=nu, sigma=1.0).fit(X[:200], y[:200])
    assert np.allclose(few @ z, model.function_values(X[:200])[:, 1], atol=1e-6)

# %% [markdown]
# **Exercise 5.** One example in a hundred belongs to the minority class. If 50 landmarks were drawn without
# regard to class, what is the probability that this class would get none? What does the library do with
# `abalone19`?
#
# <details>
# <summary>Solution</summary>
#
# The probability is about $0.99^{50}$, or 0.6. If that class lies far from the other, its Nyström features
# would then be almost zero (eq. 19.15). The library gives each of the two classes half of the landmarks.
#
# </details>

# %% tags=["solution"]
# Solution 5
assert round(0.99**50, 1) == 0.6
abalone = ts.load_dataset("abalone19")
rows = ts.Standardizer().fit_transform(abalone.X)
rare = rows[abalone.y == min(np.unique(abalone.y), key=abalone.y.tolist().count)]
basis = ts.LSTSVM(n_landmarks=50, landmark_tol=0).fit(rows, abalone.y).basis_
from_rare = (basis[:, None] == rare).all(axis=2).any(axis=1).sum()
print(f"{len(rare)} of {len(rows):,} examples, {from_rare} of 50 landmarks")
assert from_rare == 25

# %% [markdown]
# ## References
#
# - [Williams and Seeger (2001)](references.md#williams-2001) introduced the Nyström approximation to kernel
#   methods.
# - [Chen, Epperly, Tropp and Webber (2022)](https://arxiv.org/abs/2207.06503) analyse randomly pivoted
#   Cholesky.
# - [Boyd and Vandenberghe (2004)](references.md#boyd-2004) have an appendix on numerical linear algebra. It
#   counts operations, and derives the Woodbury identity under the name "matrix inversion lemma".
# - [Fan, Chen and Lin (2005)](references.md#fan-2005) study the choice of a working set of two multipliers.
# - [Mo and others (2023)](references.md#mo-2023) give the grid.
