# %% [markdown]
# # 14. The magnetic pole
#
# A factory has records of many good parts and of a few faulty ones. It wants to detect the next faulty part,
# which may have a new kind of fault. This is the novelty detection of [chapter 5](05_hyperspheres.ipynb), but
# with a few known anomalies. The two classes have different roles: we want to describe the normal class, and
# to detect anything else.
#
# This chapter derives two models that treat the classes differently. The magnetic-pole maximum-margin fuzzy
# classifier (MPMMFC) uses a hyperplane, which we often shorten to "plane". The small sphere and large margin
# method (SSLM) uses a sphere. The code is in [`mpmmfc.py`](../lib/twinsphere/models/margin/mpmmfc.py),
# [`poles.py`](../lib/twinsphere/models/margin/poles.py) and
# [`sslm.py`](../lib/twinsphere/models/spheres/sslm.py).
#
# ## What you will learn
#
# - Why an ordinary SVM misses new anomalies when it has seen only a few.
# - How to derive the duals of MPMMFC and SSLM, and which values of $\nu$ are feasible.
# - That MPMMFC is a weighted ν-SVM with a shifted decision boundary.
# - Where to put that boundary, for novelty detection and for two classes that both have many examples.
#
# You need: [chapter 3](03_soft_margin.ipynb) for the ν-SVM, [chapter 5](05_hyperspheres.ipynb) for spheres,
# and [chapter 13](13_memberships.ipynb) for memberships.

# %%
import textwrap

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Markdown, display

import twinsphere as ts
from twinsphere import plots
from twinsphere.arrays import Matrix, Vector
from twinsphere.kernels import gaussian
from twinsphere.membership import affinity_membership
from twinsphere.plots.style import COLOURS, MARKERS, use_style
from twinsphere.solvers.exact import solve_qp
from twinsphere.solvers.hessians import Dense
from twinsphere.solvers.problem import QP

use_style()

# %% [markdown]
# ## Too few anomalies
#
# Each example is a row of `X`. The normal examples, labelled $+1$, form one cluster. The anomalies, labelled
# $-1$, lie in a ring around it. We train the SVM of chapter 3 on 80 normal examples and 5 anomalies, and test
# it on a thousand of each. The *recall* of a class is the fraction of its examples that are classified
# correctly.


# %%
def parts(good: int, bad: int, rng: np.random.Generator) -> tuple[Matrix, Vector]:
    angle, radius = rng.uniform(0, 2 * np.pi, bad), rng.uniform(2.5, 4, (bad, 1))
    ring = radius * np.c_[np.cos(angle), np.sin(angle)]
    rows = np.vstack([rng.normal(size=(good, 2)), ring])
    return rows, np.repeat([1, -1], [good, bad])


rng = np.random.default_rng(0)
X, y = parts(80, 5, rng)
X_new, y_new = parts(1000, 1000, rng)
sigma = 2.0


def report(scores: Vector) -> float:
    normal, anomalies = np.mean(scores[y_new > 0] > 0), np.mean(scores[y_new < 0] <= 0)
    print(f"recall: normal {normal:.2f}, anomalies {anomalies:.2f}")
    return anomalies


svm = ts.SVC(C=10, sigma=sigma).fit(X, y)
svm_recall = report(svm.decision_function(X_new))

# %% tags=["hide-input"]
# alt: A cluster of normal examples with five anomalies around it. The SVM's decision boundary is far from
#   the cluster, and is open on the left, where no anomaly was seen.
words = np.where(y > 0, "normal", "novel")  # named as in the later figure
plots.decision_regions(ts.SVC(C=10, sigma=sigma).fit(X, words), X, words, margins=False)
plt.show()

# %% [markdown]
# **Figure 14.1.** An SVM trained on 80 normal examples and 5 anomalies. The legend calls the anomalies
# "novel". The normal region has no boundary on the left, where no anomaly was seen.
#
# The SVM puts its decision boundary midway between the classes. In a direction with no known anomaly, nothing
# moves the boundary towards the normal class, and many new anomalies are classified as normal. The sphere of
# chapter 5 would enclose the normal examples tightly, but it does not use the five anomalies. We want a
# boundary that stays close to one class and still learns from the other.
#
# ## The idea: attract one class and repel the other
#
# The model's name compares a hyperplane to the pole of a magnet. This hyperplane, the *pole*, attracts the
# normal class: the normal examples should lie on it, or on one side of it. It repels the other class, which
# should lie on the other side, beyond a margin that we make as wide as we can. The decision boundary is the
# pole itself, so every point inside the margin is classified as an anomaly.

# %% tags=["hide-input"]
# alt: A sketch along the axis f. Normal examples lie at or below the pole, f = 0, and anomalies at or beyond
#   f = rho. One example of each class lies inside the margin, with an arrow for its slack variable.
fig, ax = plt.subplots(figsize=(6.0, 2.7))
ax.axvspan(0, 2, color="#EEEEEE")
ax.axvline(0, color="black")
ax.axvline(2, color="black", linestyle="--")
attracted = [-1.3, -1.0, -0.8, -0.6, -0.5, -0.3, -0.2, 0, 0, 0.7]
heights = [0.5, 0.2, 0.8, 0.4, 0.1, 0.6, 0.3, 0.9, 0.15, 0.65]
ax.scatter(attracted, heights, s=45, color=COLOURS[0], marker=MARKERS[0], zorder=3)
ax.scatter([2, 2.5, 3, 1.3], [0.8, 0.2, 0.6, 0.3], s=45, color=COLOURS[1], marker=MARKERS[1], zorder=3)
for start, end, height in ((0.7, 0, 0.65), (1.3, 2, 0.3)):
    ax.annotate("", (end, height), (start, height), arrowprops={"arrowstyle": "->", "shrinkA": 5})
    ax.text((start + end) / 2, height + 0.05, r"$\xi_i$", ha="center")
for place, words in ((-0.75, "attracted, $+1$"), (1, "margin"), (2.7, "repelled, $-1$")):
    ax.text(place, 1.05, words, ha="center")
ax.set(xlim=(-1.5, 3.4), ylim=(0, 1.2), yticks=[], xlabel="$f(x)$")
ax.set_xticks([0, 2], ["0, the pole", r"$\rho$"])
ax.spines["left"].set_visible(False)
plt.show()

# %% [markdown]
# **Figure 14.2.** The two classes along the axis of the function $f$. The margin runs from the pole, $f = 0$,
# to $f = \rho$. One example of each class violates it, and its arrow shows the slack variable $\xi_i$.
#
# ## The primal
#
# Let $A$ be the $m_1$ attracted examples, with the label $y_i = +1$, and $B$ the $m_2$ repelled examples,
# with $y_i = -1$. Let $\varphi$ be the feature map of a kernel $k$, and let $f(x) = w^\top \varphi(x) + b$.
# We ask for $f \le 0$ on $A$ and $f \ge \rho$ on $B$. The margin $\rho$ is a variable, and each unit of it
# lowers the objective by $\nu > 0$. An example may violate its constraint by a slack variable $\xi_i$, with
# the penalty $u_i$ for each unit:
#
# $$
# \begin{aligned}
# \min_{w, b, \rho, \xi} \quad & \tfrac12 \lVert w \rVert^2 - \nu \rho + \sum_i u_i \xi_i \\
# \text{subject to} \quad & f(x_i) \le \xi_i \text{ on } A, \\
# & f(x_i) \ge \rho - \xi_i \text{ on } B, \\
# & \xi_i \ge 0, \quad \rho \ge 0.
# \end{aligned}
# \tag{14.1}
# $$
#
# The first term is the regulariser. Without it, the model could make $\rho$ large just by multiplying $f$ by
# a large number. The penalties are
#
# $$
# u_i = \frac{s_i}{\nu_1 m_1} \text{ on } A, \qquad u_i = \frac{s_i}{\nu_2 m_2} \text{ on } B. \tag{14.2}
# $$
#
# Here $s_i$ is the affinity membership of eq. 13.8, a number in $(0, 1]$ that is small for an isolated
# example. It is the reason for the word "fuzzy" in the model's name. Because we divide by the size of the
# class, five anomalies can have the same total penalty as eighty normal examples. The hyperparameters $\nu_1$
# and $\nu_2$ say how many margin violations we tolerate in each class. Eq. 14.10 will state that precisely.
# In the terms of eq. 13.10, a class's mean penalty depends on its $\nu_1$ or $\nu_2$ and on its mean
# membership. The relative weights depend on the memberships alone.
#
# ## The dual
#
# Give each example's margin constraint a Lagrange multiplier $\alpha_i$. Give $\xi_i \ge 0$ a multiplier
# $\beta_i$, and give $\rho \ge 0$ a multiplier $\eta$. None may be negative. To the objective we add
# $\alpha_i (f(x_i) - \xi_i)$ for each example of $A$, and $\alpha_i (\rho - \xi_i - f(x_i))$ for each example
# of $B$. We subtract $\beta_i \xi_i$ and $\eta\rho$. In both classes the sign in front of $f$ is $y_i$, so
# the Lagrangian is
#
# $$
# \begin{aligned}
# \mathcal{L} = {} & \tfrac12 \lVert w \rVert^2 + \sum_i \alpha_i y_i f(x_i) \\
# & {} + \rho \Bigl( \sum_B \alpha_i - \nu - \eta \Bigr) \\
# & {} + \sum_i \xi_i (u_i - \alpha_i - \beta_i).
# \end{aligned}
# \tag{14.3}
# $$
#
# Set to zero its derivatives with respect to $w$, $b$, $\rho$ and $\xi_i$:
#
# $$
# \begin{gathered}
# w = -\sum_i \alpha_i y_i \varphi(x_i), \qquad \sum_i \alpha_i y_i = 0, \\
# \sum_B \alpha_i = \nu + \eta, \qquad \alpha_i + \beta_i = u_i.
# \end{gathered}
# \tag{14.4}
# $$
#
# Notice the minus sign: $w$ points towards the class $-1$. The last two conditions make the last two lines of
# eq. 14.3 zero. In the first line, $\sum_i \alpha_i y_i f(x_i)$ is
# $w^\top \sum_i \alpha_i y_i \varphi(x_i) + b \sum_i \alpha_i y_i$. By the first two conditions, that equals
# $-\lVert w \rVert^2$. So $\mathcal{L} = -\tfrac12 \lVert w \rVert^2$, and the dual maximises it.
#
# The conditions say that the multipliers of $A$ and of $B$ have the same sum, and that this sum is at least
# $\nu$. Suppose that it is larger. Then we can multiply every $\alpha_i$ by one factor below 1, so that the
# sum becomes $\nu$. That violates no constraint, and shortens $w$ by the same factor. So we may require the
# sum to be exactly $\nu$. With $H_{ij} = y_i y_j k(x_i, x_j)$ we have
# $\lVert w \rVert^2 = \alpha^\top H \alpha$, and the dual is
#
# $$
# \begin{aligned}
# \min_\alpha \quad & \tfrac12 \alpha^\top H \alpha \\
# \text{subject to} \quad & \sum_A \alpha_i = \sum_B \alpha_i = \nu, \\
# & 0 \le \alpha_i \le u_i.
# \end{aligned}
# \tag{14.5}
# $$
#
# It has two equality constraints, and a bound constraint on each multiplier. Its minimum is the negative of
# the minimum of eq. 14.1.
#
# The dual has a geometric meaning. By eq. 14.4, $w/\nu$ is a weighted mean of $B$ minus a weighted mean of
# $A$, with the weights $\alpha_i/\nu$. So the dual looks for the two closest such means. The upper bounds
# $u_i$ prevent either mean from depending on too few examples. The possible means of a class form its reduced
# convex hull, as in chapter 3.
#
# ### The pole, the margin and the decision
#
# The multipliers give us the function
#
# $$
# h(x) = \sum_i \alpha_i y_i k(x_i, x), \tag{14.6}
# $$
#
# and by eq. 14.4, $f(x) = b - h(x)$. To find $b$ and $\rho$, use the *free support vectors*, the examples
# with $0 < \alpha_i < u_i$. By the KKT conditions, a constraint with a positive multiplier holds with
# equality. A free support vector has $\beta_i = u_i - \alpha_i > 0$, so $\xi_i = 0$. It also has
# $\alpha_i > 0$, so it lies exactly on its margin boundary. That is $f = 0$ for $A$ and $f = \rho$ for $B$.
# Let $h_A$ and $h_B$ be the values of $h$ on the free support vectors of each class. Then $b - h_A = 0$ and
# $b - h_B = \rho$, so
#
# $$
# b = h_A, \qquad \rho = h_A - h_B. \tag{14.7}
# $$
#
# If a class has no free support vector, the KKT conditions of its other examples give an interval for its
# value of $h$. The library takes the middle of that interval.
#
# The [paper on MPMMFC](references.md#mpmmfc) puts the decision boundary on the pole. We shall also try other
# positions. So let it lie at $f = t\rho$, where $t$ is between 0 and 1. A point is labelled $+1$ when this
# decision function, or *score*, is positive:
#
# $$
# \operatorname{score}(x) = t\rho - f(x). \tag{14.8}
# $$
#
# > **Algorithm 14.1. Training MPMMFC**
# >
# > *Input:* the classes $A$ and $B$, a kernel, $\nu$, $\nu_1$, $\nu_2$ and $t$. *Output:* a decision
# > function.
# >
# > 1. Compute the memberships $s_i$ within each class (eq. 13.8), and the penalties $u_i$ (eq. 14.2).
# > 2. Solve the dual (eq. 14.5) for $\alpha$.
# > 3. Evaluate $h$ (eq. 14.6) on the free support vectors, and find $b$ and $\rho$ (eq. 14.7).
# > 4. Return the score $t\rho - b + h(x)$ (eq. 14.8). Predict $+1$ where it is positive.
#
# The library's unknowns are $y_i \alpha_i$, so those of the repelled class are negative and add up to $-\nu$.
# In the source below, each `Multipliers` gives the bounds and the equality constraint of one class in
# eq. 14.5. The method `masses` gives each membership divided by the size of its class. The last line of
# `fit_pair` is eq. 14.8.

# %%
ts.show_source(ts.MPMMFC.fit_pair, ts.MPMMFC.masses)

# %% [markdown]
# ## What the three hyperparameters mean
#
# **There is a largest $\nu$.** The multipliers of $A$ must add up to $\nu$. Their upper bounds add up to only
# $\bar s_1/\nu_1$, where $\bar s_1$ is the mean membership in $A$. The same holds for $B$. So the dual is
# feasible only if
#
# $$
# \nu \le \nu_{\max} = \min\Bigl( \frac{\bar s_1}{\nu_1}, \frac{\bar s_2}{\nu_2} \Bigr). \tag{14.9}
# $$
#
# Suppose that $\nu$ is larger than $\bar s_2/\nu_2$, for example. Add 1 to $\rho$ and to every slack variable
# of $B$. The constraints still hold, and the objective changes by $\bar s_2/\nu_2 - \nu$, which is negative.
# We can repeat this for ever, so the primal has no minimum. If you give no `nu`, the library takes the
# fraction `nu_fraction` of $\nu_{\max}$, which is always feasible. As in chapter 3, if the margin is then
# almost zero, it raises that fraction.
#
# **They limit the margin violations.** An example with $\xi_i > 0$ has $\beta_i = 0$, so $\alpha_i = u_i$.
# The multipliers of $A$ add up to $\nu$, so the $u_i$ of such examples add up to at most $\nu$. On the other
# hand, the *support vectors*, the examples with $\alpha_i > 0$, have multipliers that add up to $\nu$. So
# their $u_i$ add up to at least $\nu$. Insert eq. 14.2 into both statements, and multiply by $\nu_1$. With
# sums over $A$,
#
# $$
# \frac{1}{m_1} \sum_{\xi_i > 0} s_i \;\le\; \nu \nu_1
# \;\le\; \frac{1}{m_1} \sum_{\alpha_i > 0} s_i, \tag{14.10}
# $$
#
# and likewise in $B$ with $\nu\nu_2$. If every $s_i$ is 1, then at most the fraction $\nu\nu_1$ of the normal
# training examples lie beyond the pole. So $\nu\nu_1$ controls the rate of *false alarms*: normal examples
# that are classified as anomalies. With memberships, the bound is on the *sum of the memberships* of those
# examples, and their number can be much larger.
#
# **Only two products matter.** Multiply $\nu$ by some factor, and divide $\nu_1$ and $\nu_2$ by it. The sums
# and the upper bounds in eq. 14.5 all grow by that factor, and so do $\alpha$, $f$ and $\rho$. No prediction
# changes. The classifier depends only on $\nu\nu_1$ and $\nu\nu_2$.
#
# ## It is a weighted ν-SVM
#
# The two margin constraints of eq. 14.1 look different. But measure from the middle of the margin, with
# $\tilde f = \rho/2 - f$, and call the half-margin $\tilde\rho = \rho/2$. On $A$, $f \le \xi_i$ becomes
# $\tilde f \ge \tilde\rho - \xi_i$. On $B$, $f \ge \rho - \xi_i$ becomes $-\tilde f \ge \tilde\rho - \xi_i$.
# The normal vector of $\tilde f$ is $-w$, which has the same norm as $w$. So the problem is
#
# $$
# \begin{aligned}
# \min \quad & \tfrac12 \lVert w \rVert^2 - 2\nu \tilde\rho + \sum_i u_i \xi_i \\
# \text{subject to} \quad & y_i \tilde f(x_i) \ge \tilde\rho - \xi_i, \\
# & \xi_i \ge 0, \quad \tilde\rho \ge 0.
# \end{aligned}
# \tag{14.11}
# $$
#
# This is the ν-SVM of eq. 3.12, with $2\nu$ in place of $\nu$ and a separate penalty for each example. (We
# saw there that the constraint $\tilde\rho \ge 0$ makes no difference.) So MPMMFC is not a new optimisation
# problem. It differs from the ν-SVM in two things: its penalties, and its decision boundary. The ν-SVM takes
# $t = \tfrac12$, and the paper takes $t = 0$.
#
# ## A case by hand
#
# On a line, let $A$ be the points 0 and 1, and $B$ the points 3 and 5. Take the linear kernel, every
# $s_i = 1$, $\nu = 1$ and $\nu_1 = \nu_2 = 0.1$. Every upper bound is then 5. No multiplier can reach it,
# since those of each class add up to 1.
#
# The closest weighted means of the two classes are the points 1 and 3 themselves, so $\alpha = (0, 1, 1, 0)$.
# Then $h(x) = 1x - 3x = -2x$, and $w = 2$. The free support vectors give $h_A = -2$ and $h_B = -6$, so
# $b = -2$ and $\rho = 4$. Hence $f(x) = 2x - 2$. Every slack variable is zero, so the primal objective is
# $2 - 4 = -2$. The dual's minimum is $+2$, as it should be. The decision boundary is at $x = 1$ for $t = 0$,
# and at $x = 2$ for $t = \tfrac12$.

# %%
line, line_y = np.array([[0.0], [1.0], [3.0], [5.0]]), np.array([1, 1, -1, -1])
for t in (0.0, 0.5):
    model = ts.MPMMFC(nu=1, n_neighbors=0, boundary=t, kernel="linear").fit(line, line_y)
    by_hand = 4 * t - (2 * line[:, 0] - 2)
    assert np.allclose(model.decision_function(line), by_hand, atol=1e-6)
    print(f"t = {t}: scores {by_hand}")

# %% [markdown]
# ## In plain NumPy
#
# The solver, which [chapter 31](31_inside_the_solver.ipynb) describes, accepts two equality constraints: one
# on the sum of the first `split` multipliers, and one on the sum of the rest. In our data, the examples of
# $A$ already come first.


# %%
def solve_two_sums(
    H: Matrix, q: Vector, y: Vector, u: Vector, sums: tuple[float, float]
) -> tuple[Vector, Vector]:
    """Minimise ½αᵀHα − qᵀα. Return α, and which multipliers are free."""
    alpha = solve_qp(QP(Dense(H), q, 0 * u, u, sums, split=int(np.sum(y > 0)))).x
    return alpha, (alpha > 1e-9) & (alpha < u - 1e-9)


def magnetic_pole(K: Matrix, y: Vector, u: Vector, nu: float) -> tuple[Vector, float, float]:
    alpha, free = solve_two_sums(K * np.outer(y, y), 0 * u, y, u, (nu, nu))  # eq. 14.5
    h = K @ (alpha * y)  # eq. 14.6
    h_A, h_B = h[free & (y > 0)].mean(), h[free & (y < 0)].mean()
    return alpha, h_A, h_A - h_B  # eq. 14.7


nu, nu1, nu2 = 0.5, 0.1, 0.1
s = np.concatenate([affinity_membership(X[y > 0]), affinity_membership(X[y < 0])])
u = s / np.where(y > 0, nu1 * 80, nu2 * 5)  # eq. 14.2
K, K_new = gaussian(X, X, sigma), gaussian(X_new, X, sigma)
alpha, b, rho = magnetic_pole(K, y, u, nu)
f_new = b - K_new @ (alpha * y)

pole = ts.MPMMFC(nu=nu, nu1=nu1, nu2=nu2, novelty=True, sigma=sigma).fit(X, y)
assert np.allclose(-f_new, pole.decision_function(X_new), atol=1e-6)  # eq. 14.8
assert report(-f_new) > svm_recall

# %% tags=["hide-input"]
# alt: The same data under MPMMFC. Its decision boundary closely encloses the normal cluster.
plots.decision_regions(pole, X, y)
plt.show()

# %% [markdown]
# **Figure 14.3.** MPMMFC with $t = 0$, on the data of Figure 14.1. The decision boundary now encloses the
# normal class. Some normal examples at its edge are outside.
#
# The model detects many more anomalies than the SVM, but it also raises more false alarms. Now we check three
# results of the derivation. The primal and the dual must agree. Eq. 14.10 must hold in each class. And a
# ν-SVM with the weights $u_i$ must give the same function. The library's ν-SVM scales its weights to add up
# to 1, so its parameter is $2\nu / \sum_i u_i$. It reports $\tilde f/\tilde\rho$, which is $1 - 2f/\rho$.

# %%
f = b - K @ (alpha * y)
slack = np.maximum(0, np.where(y > 0, f, rho - f))
w_squared = (alpha * y) @ K @ (alpha * y)
primal = w_squared / 2 - nu * rho + u @ slack
print(f"primal {primal:.5f}, dual {-w_squared / 2:.5f}")
assert np.isclose(primal, -w_squared / 2, rtol=1e-5)

for name, own, bound in (("A", y > 0, nu * nu1), ("B", y < 0, nu * nu2)):
    errors, support = np.mean((s * (slack > 1e-7))[own]), np.mean((s * (alpha > 1e-9))[own])
    print(f"{name}: {errors:.3f} ≤ {bound:.3f} ≤ {support:.3f}")
    assert errors <= bound <= support
print(f"fraction of A with slack: {np.mean(slack[y > 0] > 1e-7):.2f}")
assert np.mean(slack[y > 0] > 1e-7) > 2 * nu * nu1

nu_svm = ts.NuSVC(nu=2 * nu / u.sum(), sigma=sigma).fit(X, y, sample_weight=u)
assert np.allclose(nu_svm.decision_function(X_new), 1 - 2 * f_new / rho, atol=1e-4)

# %% [markdown]
# Notice the last line of the output. We set $\nu\nu_1$ to 0.05, and more than twice that fraction of the
# normal examples lie beyond the pole. They are the isolated examples at the edge of the cluster, whose
# memberships are small.
#
# ## The same idea with a sphere
#
# [Wu and Ye (2009)](references.md#wu-2009) put the normal examples inside a small sphere, and keep the
# anomalies outside it by a large margin. Let the sphere have the centre $a$ and the radius $r$, and let
# $D(x) = \lVert \varphi(x) - a \rVert$ be the distance to the centre. The penalties $u_i$ are those of
# eq. 14.2 with every $s_i = 1$. SSLM solves
#
# $$
# \begin{aligned}
# \min \quad & r^2 - \nu \rho^2 + \sum_i u_i \xi_i \\
# \text{subject to} \quad & D(x_i)^2 \le r^2 + \xi_i \text{ on } A, \\
# & D(x_i)^2 \ge r^2 + \rho^2 - \xi_i \text{ on } B, \\
# & \xi_i \ge 0, \quad \rho^2 \ge 0.
# \end{aligned}
# \tag{14.12}
# $$
#
# Treat $r^2$ and $\rho^2$ themselves as the variables. A constraint that keeps a point *outside* a sphere is
# not convex in $a$ and $r^2$. But we can change variables, as in [chapter 12](12_sphere_classifiers.ipynb).
# Take $c = \lVert a \rVert^2 - r^2$ in place of $r^2$. Then $D(x)^2 - r^2 = k(x, x) - 2a^\top \varphi(x) + c$
# is linear in $a$ and $c$, and so is every constraint. The objective begins with $\lVert a \rVert^2 - c$, so
# this is a convex quadratic program.
#
# The constraints are those of eq. 14.1, with $D^2 - r^2$ in place of $f$ and $\rho^2$ in place of $\rho$. So
# the Lagrangian has the same form:
#
# $$
# \begin{aligned}
# \mathcal{L} = {} & r^2 + \sum_i \alpha_i y_i \bigl( D(x_i)^2 - r^2 \bigr) \\
# & {} + \rho^2 \Bigl( \sum_B \alpha_i - \nu - \eta \Bigr) \\
# & {} + \sum_i \xi_i (u_i - \alpha_i - \beta_i).
# \end{aligned}
# \tag{14.13}
# $$
#
# The derivatives with respect to $\rho^2$ and $\xi_i$ make the last two lines zero, as before. The derivative
# with respect to $r^2$ gives the first equation below. The derivative with respect to $a$ is
# $2\sum_i \alpha_i y_i (a - \varphi(x_i))$. Set it to zero and use the first equation, to get the second:
#
# $$
# \sum_i \alpha_i y_i = 1, \qquad a = \sum_i \alpha_i y_i \varphi(x_i). \tag{14.14}
# $$
#
# Normal examples pull the centre towards them, and anomalies push it away. With $h$ from eq. 14.6,
# $a^\top \varphi(x)$ is $h(x)$. Also $\lVert a \rVert^2$ is $\alpha^\top H \alpha$. So
#
# $$
# D(x)^2 = k(x, x) - 2h(x) + \alpha^\top H \alpha. \tag{14.15}
# $$
#
# By eq. 14.14 the terms in $r^2$ cancel from $\mathcal{L}$, which leaves $\sum_i \alpha_i y_i D(x_i)^2$.
# Insert eq. 14.15, and write $\kappa_i$ for $k(x_i, x_i)$. The middle term adds up to
# $-2\alpha^\top H \alpha$, and the last to $+\alpha^\top H \alpha$. Change the sign, and the dual is
#
# $$
# \begin{aligned}
# \min_\alpha \quad & \alpha^\top H \alpha - \sum_i \alpha_i y_i \kappa_i \\
# \text{subject to} \quad & \sum_A \alpha_i = 1 + \sum_B \alpha_i, \\
# & \sum_B \alpha_i \ge \nu, \\
# & 0 \le \alpha_i \le u_i.
# \end{aligned}
# \tag{14.16}
# $$
#
# The free support vectors of $A$ have $D^2 = r^2$, and those of $B$ have $D^2 = r^2 + \rho^2$. The decision
# function is $r^2 - D(x)^2$, which is positive inside the sphere. The upper bounds allow these sums only if
# $\nu + 1 \le 1/\nu_1$ and $\nu \le 1/\nu_2$.
#
# This time we cannot scale all the multipliers by one factor, because the two sums must differ by 1. The sum
# over $B$ may exceed $\nu$ at the optimum. But then $\eta > 0$, so $\rho = 0$ by the KKT conditions. The
# library tries the two cases in turn.
#
# > **Algorithm 14.2. Training SSLM**
# >
# > *Input:* the classes $A$ and $B$, a kernel, $\nu$, $\nu_1$ and $\nu_2$. *Output:* a decision function.
# >
# > 1. Solve eq. 14.16 with the sums fixed at $\nu + 1$ over $A$ and $\nu$ over $B$.
# > 2. Evaluate $D^2$ (eq. 14.15) on the free support vectors, and find $r^2$ and $\rho^2$.
# > 3. If $\rho^2 < 0$, solve again without the constraint on the sum over $B$, and find $r^2$ again.
# > 4. Return $r^2 - D(x)^2$. Predict $+1$ inside the sphere and on its surface.
#
# In the source, the first `Dual` is step 1 and the second is step 3. `f.levels` holds the Lagrange
# multipliers of the two equality constraints. Their difference is proportional to $\rho^2$.

# %%
ts.show_source(ts.SSLM.fit_pair)

# %% [markdown]
# Take the four points of the case by hand, with the same hyperparameters. The sums over $A$ and $B$ are 2
# and 1. Try $\alpha = (0, 2, 1, 0)$. The centre is $2 \cdot 1 - 3 = -1$, far from the anomalies. The free
# support vectors give $r^2 = 4$ and $r^2 + \rho^2 = 16$, and the other two points satisfy their constraints.
# The primal objective is $4 - 12 = -8$. The objective of eq. 14.16 is $1 - (2 - 9) = 8$. The duality gap is
# zero, so both are optimal.

# %%
model = ts.SSLM(nu=1, nu1=0.1, nu2=0.1, kernel="linear").fit(line, line_y)
assert np.allclose(model.decision_function(line), 4 - (line[:, 0] + 1) ** 2, atol=1e-6)


def sslm(K: Matrix, y: Vector, u: Vector, nu: float) -> tuple[Vector, float, float]:
    H, kappa = K * np.outer(y, y), K.diagonal()
    alpha, free = solve_two_sums(2 * H, y * kappa, y, u, (nu + 1, nu))  # eq. 14.16
    D2 = kappa - 2 * K @ (alpha * y) + alpha @ H @ alpha  # eq. 14.15
    r2 = D2[free & (y > 0)].mean()
    return alpha, r2, D2[free & (y < 0)].mean() - r2


penalties = 1 / (0.01 * np.where(y > 0, 80, 5))
multipliers, r2, rho2 = sslm(K, y, penalties, nu=5)
signed = multipliers * y
a2 = signed @ K @ signed
D2, D2_new = (1 - 2 * block @ signed + a2 for block in (K, K_new))  # k(x, x) = 1

sphere = ts.SSLM(nu=5, nu1=0.01, nu2=0.01, sigma=sigma).fit(X, y)
assert rho2 > 0 and np.allclose(r2 - D2_new, sphere.decision_function(X_new), atol=1e-5)

slack = np.maximum(0, np.where(y > 0, D2 - r2, r2 + rho2 - D2))
assert np.isclose(r2 - 5 * rho2 + penalties @ slack, signed.sum() - a2, atol=1e-5)
assert report(r2 - D2_new) > svm_recall

# %% [markdown]
# With the Gaussian kernel every $\kappa_i$ is 1, so the second term of eq. 14.16 is the constant 1. The two
# duals then minimise the same function, $\alpha^\top H \alpha$. They differ only in that SSLM's sum over the
# normal class is larger by 1. So we expect the two models to behave similarly.
#
# ## Where should the boundary go?
#
# We try two tasks on four real data sets, with the majority class as the normal one. For *novelty detection*
# we train on 100 normal examples and 5 anomalies. For *two classes* we train on 100 and 60, and call both
# classes *well-sampled*. The other examples are the test set, and we repeat each experiment on ten random
# splits. A model can have a high accuracy while it ignores the minority class. So we use the *g-mean*: the
# square root of the product of the two recalls.
#
# All models use their default hyperparameters. The dual does not depend on $t$, and by eq. 14.8 the score is
# a linear function of $t$. So the fits for $t = 0$ and $t = 1$ give us every $t$.

# %%
names = ["breast", "heart", "pima", "votes"]
tasks = {"novelty": 5, "two classes": 60}
positions = np.linspace(0, 1, 11)
baselines = {"SVC": ts.SVC(), "OneClassSVM": ts.OneClassSVM(), "SSLM": ts.SSLM()}


def g_means(data: ts.Dataset, task: str, seed: int) -> list[float]:
    """The magnetic pole at each t, and then the baselines."""
    classes, counts = np.unique(data.y, return_counts=True)
    y = np.where(data.y == classes[counts.argmax()], 1, -1)
    order = np.random.default_rng(seed).permutation(len(y))
    train = np.r_[order[y[order] > 0][:100], order[y[order] < 0][: tasks[task]]]
    test = np.setdiff1d(order, train)
    X = ts.Standardizer().fit(data.X[train]).transform(data.X)

    ends = [ts.MPMMFC(novelty=task == "novelty", boundary=t) for t in (0, 1)]
    near, far = (end.fit(X[train], y[train]).decision_function(X[test]) for end in ends)
    scores = [near + t * (far - near) for t in positions]
    for name, baseline in baselines.items():
        rows = train[:100] if name == "OneClassSVM" else train  # it sees no anomaly
        scores.append(baseline.fit(X[rows], y[rows]).decision_function(X[test]))
    return [ts.g_mean(y[test], np.where(score > 0, 1, -1)) for score in scores]


datasets = [ts.load_dataset(name) for name in names]
results = {
    task: np.array([[g_means(data, task, seed) for data in datasets] for seed in range(10)]) for task in tasks
}

# %% tags=["hide-input"]
# alt: The g-mean against the position t of the boundary, for four data sets. In novelty detection two curves
#   peak at or near t = 0, and two further out. With two classes all peak near the middle.
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.6), sharey=True)
for ax, (task, result) in zip(axes, results.items()):
    for j, name in enumerate(names):
        ax.plot(positions, result[:, j, :11].mean(axis=0), marker=MARKERS[j], label=name)
    ax.set(title=task, xlabel="$t$ (0 is the pole)", xticks=[0, 0.5, 1])
axes[0].set_ylabel("g-mean")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
plt.show()

# %% [markdown]
# **Figure 14.4.** The test g-mean of MPMMFC as its decision boundary moves across the margin. With five
# anomalies (left), the best $t$ depends on the data set. With two well-sampled classes (right), it is near
# the middle.
#
# The table averages over the four data sets. After each mean comes its standard error over the ten splits.

# %%
columns = {"MPMMFC, t = 0": 0, "MPMMFC, t = ½": 5, "SVC": 11, "OneClassSVM": 12, "SSLM": 13}
lines = ["| Model | Novelty | Two classes |", "|:--|--:|--:|"]
for label, column in columns.items():
    repeats = [result[:, :, column].mean(axis=1) for result in results.values()]
    cells = [f"{r.mean():.2f} ± {r.std(ddof=1) / np.sqrt(10):.2f}" for r in repeats]
    lines.append(f"| {label} | " + " | ".join(cells) + " |")
display(Markdown("\n".join(lines)))

novelty, both = (result.mean(axis=0) for result in results.values())
assert (both[:, 5] > both[:, 0]).all()
assert np.array_equal(novelty[:, 0] > novelty[:, 5], [False, True, True, False])
assert novelty[:, 13].mean() > novelty[:, 0].mean() > novelty[:, 11].mean() + 0.4
assert abs(novelty[:, 0].mean() - novelty[:, 12].mean()) < 0.02
assert 0 < both[:, 11].mean() - both[:, 5].mean() < 0.03

# %% [markdown]
# With two well-sampled classes, the pole is a poor place for the decision boundary. It is the *margin
# boundary* of class $+1$, so every margin violation in that class is a misclassification. The middle is
# better on all four data sets, and comes close to the ordinary SVM.
#
# With five anomalies the pole is better than the middle on average, and the ordinary SVM fails. But the pole
# is not always best. On `breast` and `votes`, where the classes are well separated, the middle is better. And
# with the default hyperparameters, MPMMFC is not better than the other novelty detectors. SSLM has a higher
# g-mean. The one-class SVM of chapter 5, which never saw an anomaly, has about the same g-mean.
# [Chapter 28](28_scores_and_probabilities.ipynb) shows how to choose the threshold of any decision function
# from data.
#
# ## When not to use it
#
# - **You have no anomalies at all.** The two sums in eq. 14.5 must be equal, so both classes are needed. Use
#   the sphere or the one-class SVM of chapter 5.
# - **You have two well-sampled classes.** Then this is a ν-SVM, and the ordinary SVM is as good with fewer
#   hyperparameters.
# - **You need a guaranteed rate of false alarms.** With memberships, eq. 14.10 does not bound that rate by
#   $\nu\nu_1$. Set `n_neighbors=0`, and remember that even then the bound holds only for the training
#   examples.
# - **The classes overlap and $\nu$ is small.** The two weighted means can then be equal, which gives $w = 0$
#   and no classifier (exercise 3).
#
# ## Where we depart from the paper
#
# - For two classes our default is $t = \tfrac12$. The paper's $t = 0$ is the default with `novelty=True`, and
#   `boundary=0` selects it in either case.
# - The paper labels a point by the sign of $f$. Its class $+1$ has $f \le 0$, so that rule reverses every
#   label. Eq. 14.8 has $-f$.
# - Its formulas for $b$ and $\rho$ add up the kernel over the free support vectors of one class only, and
#   without $y_i$. Eq. 14.6 needs every support vector. In our case by hand, the free support vector of $A$
#   alone would give $h_A = 1$, where the correct value is $-2$.
# - The paper does not mention eq. 14.9, and part of its grid lies beyond that limit (exercise 2).
# - The text that was available to us does not describe its novelty experiments, so ours is a reconstruction.
#
# The [errata](errata.md) list these with some smaller errors. [Chapter 22](22_claims_magnetic_pole.ipynb)
# tests the paper's claims with tuned models.
#
# ## Try it
#
# How tightly should the decision boundary enclose the normal class? Here are MPMMFC and SSLM, with 60 normal
# points and with known anomalies on the right only. The parameter `boundary` is $t$. By default,
# `nu_fraction` is 0.1 here.

# %% tags=["explorer"]
magnetic = ts.MPMMFC(novelty=True, boundary=0.0, sigma=1.5)
controls = ["boundary", "nu_fraction", "n_neighbors"]
ts.explore((magnetic, ts.SSLM(sigma=1.5)), preset="known anomalies", controls=controls)

# %% [markdown]
# - Raise `boundary` to 0.5. The false alarms fall from eight to three. But the normal region more than
#   doubles, and grows most where no anomaly was seen.
# - Return `boundary` to 0, and raise `nu_fraction` to 0.5. Eq. 14.10 now allows more margin violations, and
#   over half of the normal points lie outside the boundary.
# - Return `nu_fraction` to 0.1, and set `n_neighbors` to 0. Every membership is now 1, and five false alarms
#   remain, as many as with SSLM.
#
# ## Summary
#
# - MPMMFC keeps one class on one side of a hyperplane, the pole, and the other class beyond a margin $\rho$.
#   It is a ν-SVM with a penalty for each example.
# - The classifier depends on $\nu\nu_1$ and $\nu\nu_2$. Each bounds the weighted fraction of margin
#   violations in its class.
# - With very few anomalies, a decision boundary on the pole was better on average. With two well-sampled
#   classes, the middle of the margin was better.
# - SSLM does the same with a sphere. With the Gaussian kernel its dual is almost the same.
#
# The dual of MPMMFC (eq. 14.5):
#
# $$
# \begin{aligned}
# \min_\alpha \quad & \tfrac12 \alpha^\top H \alpha \\
# \text{subject to} \quad & \sum_A \alpha_i = \sum_B \alpha_i = \nu, \\
# & 0 \le \alpha_i \le u_i.
# \end{aligned}
# $$
#
# Its decision function (eq. 14.8):
#
# $$
# \operatorname{score}(x) = t\rho - f(x).
# $$
#
# The feasible values of $\nu$ (eq. 14.9):
#
# $$
# \nu \le \min\Bigl( \frac{\bar s_1}{\nu_1}, \frac{\bar s_2}{\nu_2} \Bigr).
# $$
#
# ## Quick questions
#
# **Question 1.** With $t = 0$, how is a point inside the margin classified?
#
# <details>
# <summary>Answer</summary>
#
# As an anomaly. It has $f > 0$, so its score $-f$ is negative.
#
# </details>

# %% [markdown]
# **Question 2.** Every membership is 1, $\nu_1 = 0.1$ and $\nu_2 = 0.5$. What is the largest feasible $\nu$?
#
# <details>
# <summary>Answer</summary>
#
# By eq. 14.9 it is the smaller of $1/0.1$ and $1/0.5$, which is 2.
#
# </details>

# %% [markdown]
# **Question 3.** You double $\nu$ and halve both $\nu_1$ and $\nu_2$. Which predictions change?
#
# <details>
# <summary>Answer</summary>
#
# None. The products $\nu\nu_1$ and $\nu\nu_2$ stay the same, and the score is doubled.
#
# </details>

# %% [markdown]
# **Question 4.** Must you solve the dual again after changing $t$?
#
# <details>
# <summary>Answer</summary>
#
# No. Eq. 14.5 does not contain $t$. It only adds the constant $t\rho$ to the score.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** In the case by hand, raise $\nu$ to 10, which is $\nu_{\max}$. Find $\alpha$ and $w$ without
# solving a quadratic program. What has the model become?
#
# <details>
# <summary>Solution</summary>
#
# The two multipliers of each class must add up to 10, and each is at most 5. So every $\alpha_i$ is 5. Then
# $w = 5(3 + 5) - 5(0 + 1) = 35$, which is $\nu$ times the difference of the class means. At the largest
# $\nu$, the normal vector points from one class mean to the other.
#
# </details>

# %% tags=["solution"]
# Solution 1
model = ts.MPMMFC(nu=10, n_neighbors=0, kernel="linear").fit(line, line_y)
assert np.isclose(-model.weights_.item(), 35)  # the score has −f

# %% [markdown]
# **Exercise 2.** The paper searches the 16 values of $\nu$ listed below, and takes each of $\nu_1$ and
# $\nu_2$ from 0.001, 0.01 and 0.1. If every membership is 1, how many of these 144 grid points are feasible?
# How many give different models?
#
# 1, 3, 5, 8, 10, 13, 15, 20, 25, 30, 35, 40, 45, 50, 60, 80
#
# <details>
# <summary>Solution</summary>
#
# By eq. 14.9, both $\nu\nu_1$ and $\nu\nu_2$ must be at most 1. That leaves 89 grid points, and memberships
# below 1 would leave fewer. Grid points with the same two products give the same model, so only 73 are
# different.
#
# </details>

# %% tags=["solution"]
# Solution 2
values = [1, 3, 5, 8, 10, 13, 15, 20, 25, 30, 35, 40, 45, 50, 60, 80]
thousandths = (1, 10, 100)
products = [(v * p, v * q) for v in values for p in thousandths for q in thousandths]
feasible = [pair for pair in products if max(pair) <= 1000]
print(f"{len(products)} points, {len(feasible)} feasible, {len(set(feasible))} different")

# %% [markdown]
# **Exercise 3.** Let $A$ be the points 0 and 2, and $B$ the points 1 and 3. Take the linear kernel, every
# $s_i = 1$ and $\nu_1 = \nu_2 = 0.1$. For which $\nu$ is there a classifier?
#
# <details>
# <summary>Solution</summary>
#
# The upper bounds are 5, so no point has a weight above $5/\nu$ in the mean of its class. For $\nu \ge 5$,
# the weighted mean of $A$ is at most $10/\nu$, and that of $B$ is at least $3 - 10/\nu$. The two can be
# equal, which gives $w = 0$, unless $\nu > 20/3$. So $\nu$ must be above $20/3$, and at most
# $\nu_{\max} = 10$. The library's error messages explain both failures.
#
# </details>

# %% tags=["solution"]
# Solution 3
for value in (6.6, 6.7, 10.1):
    try:
        model = ts.MPMMFC(nu=value, n_neighbors=0, kernel="linear")
        model.fit([[0], [2], [1], [3]], line_y)
        print(f"nu={value} gives a classifier")
    except ValueError as error:
        print(textwrap.fill(str(error), 36))

# %% [markdown]
# **Exercise 4.** Show that the solution of eq. 14.11, divided by $\tilde\rho$, also solves the fuzzy SVM of
# eq. 13.1. What are the upper bounds on its multipliers?
#
# <details>
# <summary>Solution</summary>
#
# Argue as for eq. 3.19. Fix $\tilde\rho$ at its optimal value, so that its term is a constant. Write $w$, the
# offset and the slack variables as $\tilde\rho$ times new variables. The constraints now have a margin of 1.
# The objective is $\tilde\rho^2$ times that of eq. 13.1, with $u_i/\tilde\rho$ in place of $C s_i$. So the
# upper bounds are $2u_i/\rho$. You cannot use this to avoid eq. 14.11, because you know $\rho$ only after
# solving it.
#
# </details>

# %% tags=["solution"]
# Solution 4
c_svm = ts.SVC(C=2 / rho, sigma=sigma).fit(X, y, sample_weight=u)
assert np.allclose(c_svm.decision_function(X_new), 1 - 2 * f_new / rho, atol=1e-4)

# %% [markdown]
# ## References
#
# - The [magnetic-pole paper](references.md#mpmmfc) is the source of MPMMFC and of eq. 14.10.
# - [Wu and Ye (2009)](references.md#wu-2009) introduced SSLM.
# - The ν-SVM is due to [Schölkopf and others (2000)](references.md#scholkopf-2000), and the one-class SVM to
#   [Schölkopf and others (2001)](references.md#scholkopf-2001).
