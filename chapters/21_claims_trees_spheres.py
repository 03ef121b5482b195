# %% [markdown]
# # 21. Claims: trees and spheres
#
# Two papers each claim more speed and more accuracy. The tree of SVMs is said to be faster than the
# one-versus-one (OVO) and one-versus-rest (OVR) schemes, and somewhat more accurate. The least-squares
# spheres, LSHS-MCSVM, are said to train faster and to be more accurate than the enclosing spheres, HSMC-SVM.
# Chapters 11 and 12 tried these models on small samples, without tuning. Here we tune every model, and use up
# to 20,000 examples.
#
# Neither paper's numbers were available to us, and parts of both methods are our reconstructions. So each
# verdict applies to the method as this book describes it.
#
# ## What you will learn
#
# - How much accuracy a tree of SVMs loses, and how much work it saves.
# - How to measure the cost of a prediction in a way that does not depend on the computer.
# - How the two kinds of sphere compare with each other, and with an SVM.
# - Why a mean over data sets can be inconclusive when single data sets give clear results.
#
# You need: chapters [11](11_trees.ipynb), [12](12_sphere_classifiers.ipynb) and [17](17_tuning.ipynb), and
# [the rule for a verdict](20_claims_ha_mbsvm.ipynb#the-rule-for-a-verdict) of chapter 20.
#
# The study's code is in [`tree.py`](../lib/twinsphere/studies/tree.py), and this chapter reads the files that
# it wrote. The second command repeats the timing alone, which needs a computer that is doing nothing else.
#
# ```sh
# twinsphere reproduce tree --out lib/twinsphere/studies/stored
# twinsphere reproduce tree --part times --out lib/twinsphere/studies/stored
# ```

# %%
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Markdown, display

import twinsphere as ts
from twinsphere.arrays import Matrix
from twinsphere.kernels import scale_sigma
from twinsphere.plots.style import GREY, MARKERS, use_style
from twinsphere.studies import Row, Runner, check_slice, score_rows, score_table, select, stored_rows
from twinsphere.studies import tree as study
from twinsphere.studies.claims import claims_of, leads, paired, table_of, values_of
from twinsphere.studies.claims.tree import BASELINES, log_speed_ups
from twinsphere.studies.tree import DATASETS, SPHERE_DATASETS

use_style()
schemes, spheres, times = (stored_rows("tree", part) for part in ("schemes", "spheres", "times"))
claims = claims_of("tree")

# %% [markdown]
# ## The protocol
#
# The tree's paper uses four data sets. We use all the examples of each (an example is a row of `X`), and the
# Gaussian (RBF) kernel without approximation.

# %%
print("        examples  features  classes")
for name in DATASETS:
    data = ts.load_dataset(name)
    print(f"{name:10}{len(data.y):6,}{data.X.shape[1]:10}{len(set(data.y)):9}")

# %% [markdown]
# The paper tunes the kernel width $\sigma$ and the penalty parameter $C$ on a grid that it does not give. The
# following details are our choices:
#
# - Glass is scored by five-fold cross-validation. Each of the three large data sets is split at random, with
#   three quarters for training and a quarter for testing. We repeat this five times. All models get the same
#   splits, and the features are standardised using the training examples alone.
# - For equal tuning effort, every model has twelve grid points. For the three schemes, $\sigma$ is ½, 1 or 2
#   times the default width, and $C$ is 1, 8, 64 or 512. The threshold that the tree uses to find similar
#   classes stays at its default of 1.
# - Two-fold cross-validation within the training set chooses the grid point, so the test scores have no
#   selection bias. The search is [pruned](19_speed.ipynb#pruning): only the best third of the grid points,
#   and any that are tied with them, are scored on the second fold. The grid is coarse and the folds are few
#   because the search on letter is slow.
#
# **The verdicts** follow [the rule of chapter 20](20_claims_ha_mbsvm.ipynb#the-rule-for-a-verdict). A model's
# *lead* is its score minus a baseline's, in percentage points, or *points* for short. We read each claim as a
# statement about the mean over the data sets, and also show each data set alone. For the tree we have the
# paper's data sets, so the paired differences are those of the five repeats. A 95% confidence interval then
# describes the effect of the random split, on these data sets.
#
# ## Is the tree more accurate?
#
# Glass and satimage have imbalanced classes, so we also give the *g-mean*, the geometric mean of the classes'
# recalls. The verdict uses the accuracy, as the paper does.

# %%
display(score_table(schemes), score_table(schemes, "g_mean"), claims["tree accuracy"])
assert claims["tree accuracy"].verdict == "inconclusive"

lead = leads(schemes, "accuracy", DATASETS, "tree", BASELINES)  # by data set, baseline and repeat
by_set = paired(lead)
print("The tree's lead   OVO    OVR")
for name, (first, second) in zip([*DATASETS, "mean"], [*by_set.estimate, lead.mean(axis=(0, 2))]):
    print(f"{name:15}{first:+6.1f} {second:+6.1f}")
assert by_set.estimate.max() < 0 and by_set.high[3].max() < 0 < by_set.high[:3].min()

# %% tags=["hide-input"]
# alt: The tree's lead in accuracy over each baseline on four data sets, with intervals. All eight estimates
#   are below zero. The intervals are very wide on glass, and lie wholly below zero only on letter.
fig, ax = plt.subplots(figsize=(6.0, 3.2))
ax.axvline(0, color=GREY, linestyle="--", linewidth=1)
for j, baseline in enumerate(BASELINES):
    estimate, low, high = (values[:, j] for values in by_set)
    heights, reach = np.arange(4) + 0.3 * j - 0.15, [estimate - low, high - estimate]
    ax.errorbar(estimate, heights, xerr=reach, fmt=MARKERS[j], markersize=4, label=f"over {baseline}")
ax.set(yticks=range(4), yticklabels=DATASETS, ylim=(3.5, -0.5), xlabel="the tree's lead in accuracy (points)")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# **Figure 21.1.** The tree's lead on each data set, with 95% intervals that hold together. Every estimate is
# to the left of zero, where the tree is less accurate. Only on letter is the whole interval there.
#
# The claim names both baselines, so the weaker case decides. That is the comparison with OVO, where the tree
# is 0.8 points behind on average. It is 0.4 points behind OVR. But the interval contains zero, so the verdict
# is inconclusive: this mean neither confirms nor refutes the claim. Most of the uncertainty comes from glass,
# which has only 214 examples (exercise 1).
#
# The single data sets tell us more (Figure 21.1). The tree is behind in all eight comparisons. On glass,
# optdigits and satimage, the random splits could explain that. On letter, which has the most classes, they
# cannot: the tree is 0.7 points behind OVO and 0.6 behind OVR. So if the paper means that the tree is more
# accurate on *each* data set, letter refutes it. Eq. 11.6 suggests a cause. An example must take the correct
# branch at every node, and no later node can correct an error. The difference is much smaller than in
# chapter 11, which used few examples of letter and no tuning.
#
# ## Is the tree faster?
#
# The costs depend on the hyperparameters, so all three schemes now share one fixed grid point on each data
# set. On the three large data sets, it is the point that OVO chooses on the first split. On glass it has
# OVO's width, but $C = 64$ where OVO chooses 512. We measure the costs on one split of each of the five
# repeats, without the grid search.
#
# We begin with a cost that is the same on any computer: the number of kernel values needed to classify one
# example. OVO and OVR need one for each distinct support vector. The tree needs one for each support vector
# of each node that the example visits.


# %%
def show_costs(title: str, column: str, models: list[str], unit: float = 1, digits: int = 0) -> Matrix:
    """Show a cost's mean over the repeats, by data set and model, and return it."""
    means = values_of(times, column, DATASETS, models).mean(axis=2) / unit
    lines = [[title, *models], [":--"] + ["--:"] * len(models)]
    lines += [[name, *(f"{mean:,.{digits}f}" for mean in row)] for name, row in zip(DATASETS, means)]
    display(Markdown("\n".join(f"| {' | '.join(line)} |" for line in lines)))
    return means


SCHEMES = list(study.SCHEMES)
values = show_costs("Kernel values", "kernel_values", SCHEMES)
print("The tree's share of OVO's:", *(f"{share:.0%}" for share in values[:, 0] / values[:, 1]))
assert np.all(values[:, :1] < values[:, 1:])

# %% [markdown]
# On average the tree needs the fewest on every data set, but the saving is small. Compared with OVO, it saves
# almost nothing on glass and satimage, which have six classes. It saves about a quarter on optdigits and
# letter. Exercise 3 asks why it does not save more.
#
# The paper's claim is about the running time. Our times were measured on one core. On glass each is the
# shortest of five runs, and on a large data set it is a single run. They depend on this library and on one
# computer, and the intervals do not include that uncertainty.
#
# A *speed-up* is the baseline's time divided by the tree's, so it is above 1 if the tree is faster. We
# average speed-ups by their geometric mean, in which 2 and ½ cancel. We do not know whether the paper means
# training or prediction, so the one that is better for the tree counts.

# %%
show_costs("Training (ms)", "fit_seconds", SCHEMES, unit=1e-3)
show_costs("Prediction (ms)", "predict_seconds", SCHEMES, unit=1e-3, digits=1)

# The axes are the step (training or prediction), the data set, the baseline and the repeat.
logs = np.array([log_speed_ups(cost, "tree", BASELINES) for cost in ("fit_seconds", "predict_seconds")])
print("Speed-up       training    prediction\nover         OVO    OVR    OVO    OVR")
for name, row in zip([*DATASETS, "mean"], [*logs.mean(axis=3).swapaxes(0, 1), logs.mean(axis=(1, 3))]):
    print(f"{name:9}", *(f"{ratio:6.2f}" for ratio in np.exp(row).ravel()))
display(claims["tree speed"])
assert claims["tree speed"].verdict == "inconclusive"
assert logs[1, 1:].min() > 0 and paired(logs).least((1, 2)).most().high < 0

# %% [markdown]
# All four mean speed-ups are above 1, as the paper says. But the claim needs both baselines. In training the
# weaker case is OVO, with 1.07, and in prediction it is OVR, with 1.02. Both are too close to 1 for five
# repeats to confirm them. The verdict is inconclusive, which is not evidence against the paper.
#
# The differences between the data sets are much larger than these means suggest.
#
# - **Prediction.** On the three large data sets the tree is the fastest in every repeat. On letter it is
#   about four times as fast as OVO, and twice as fast as OVR. That is more than the kernel values explain,
#   but the baselines must also evaluate 325 or 26 decision functions. On glass the tree is the slowest.
#   There a prediction takes less than a millisecond, so the fixed cost of visiting each node matters.
# - **Training.** No scheme is always the fastest. The tree is about twice as fast as OVO on optdigits, and
#   half as fast on letter. Eq. 11.5 explains why we should expect no general gain over OVO. The tree has far
#   fewer SVMs, but its root is fitted on all the examples, while each SVM of OVO is fitted on two classes.
#
# So the tree is not faster on *each* data set, either in training or in prediction.
#
# ## Are the least-squares spheres more accurate?
#
# The data sets of the paper on LSHS-MCSVM were not available to us. We take the same four as above, with the
# same splits, and add three small ones, which are scored like glass. Since the data sets are our choice, the
# paired differences are now the mean leads on the seven data sets. So the interval describes the effect of
# choosing other data sets of this kind.
#
# Each kind of sphere gets twelve grid points: four kernel widths, from ¼ to 2 times the default, and three
# values of its own hyperparameter. For HSMC-SVM that is $\nu$, the largest fraction of a class that may lie
# outside its sphere: 0.02, 0.1 or 0.5. For LSHS-MCSVM it is $C$: 1/16, 1 or 16. The tables also include the
# OVO SVM from above.
#
# Both kinds use `rule="difference"` (eq. 12.2), which is our reconstruction of the paper's decision rule. The
# library's default rule (eq. 12.15) is our own, and this study does not test it.

# %%
display(score_table(spheres), score_table(spheres, "g_mean"), claims["sphere accuracy"])
assert claims["sphere accuracy"].verdict == "inconclusive"

sphere_lead = leads(spheres, "accuracy", SPHERE_DATASETS, "LSHS", ["HSMC"])[:, 0]
print("LSHS minus HSMC   repeats in which LSHS is ahead")
for name, repeats in zip(SPHERE_DATASETS, sphere_lead):
    print(f"{name:10}{repeats.mean():+5.1f}   {np.sum(repeats > 0)} of 5")
assert leads(spheres, "accuracy", SPHERE_DATASETS, "OVO", ["HSMC", "LSHS"]).mean(axis=2).min() > 0

# %% [markdown]
# The least-squares spheres lead by 0.3 points on average, and the verdict is inconclusive. The interval is
# wide because the data sets disagree. The least-squares spheres are 3.4 points ahead on letter and 1.6 on
# optdigits, and they lead there in every repeat. They are 2.0 points behind on satimage, and 1.5 on wine. On
# the other three, the difference is less than one point. The paper's claim may well be true of its own data
# sets.
#
# By g-mean they are far behind on glass and satimage, the two data sets with the most imbalanced classes.
# Eq. 12.12 suggests a cause: the fewer examples a class has, the more is subtracted from its squared radius.
#
# The SVM is more accurate than both on all seven data sets, by more than four points on average.
#
# ## Are the least-squares spheres faster?
#
# We time the spheres on the tree's four data sets, which give the paired differences. Both kinds use the
# fixed kernel width of the SVMs, and their defaults $\nu = 0.1$ and $C = 1$. So these are not the tuned
# models of the last section, and on glass and optdigits they are much less accurate.
#
# The paper trains its spheres by sequential minimal optimisation (SMO). To compare the models and not their
# solvers, we train both kinds with the same SMO, at the same tolerance of 0.001. That pair decides the
# verdict. The columns HSMC and LSHS show the library's default solvers: the exact solver for HSMC-SVM, and
# the closed form for LSHS-MCSVM.

# %%
SPHERES = ["HSMC by SMO", "LSHS by SMO", "HSMC", "LSHS"]
fit = show_costs("Training (ms)", "fit_seconds", SPHERES, unit=1e-3, digits=1)
values = show_costs("Kernel values", "kernel_values", SPHERES)
display(claims["sphere speed"])
assert claims["sphere speed"].verdict == "does not hold"

print("LSHS divided by HSMC    ", *(f"{name:>9}" for name in DATASETS))
for label, ratios in [
    ("training, by SMO", fit[:, 1] / fit[:, 0]),
    ("training, default solver", fit[:, 3] / fit[:, 2]),
    ("kernel values, by SMO", values[:, 1] / values[:, 0]),
]:
    print(f"{label:24}", *(f"{ratio:9.1f}" for ratio in ratios))
assert log_speed_ups("fit_seconds", "LSHS by SMO", ["HSMC by SMO"]).max() < 0
assert log_speed_ups("predict_seconds", "LSHS by SMO", ["HSMC by SMO"]).mean(axis=2).max() < 0
assert np.all(fit[:, 3] < fit[:, 1])
tuned, timed = (values_of(rows, "accuracy", DATASETS[:2], ["HSMC", "LSHS"]) for rows in (spheres, times))
assert (tuned - timed).mean(axis=2).min() > 0.05

# %% [markdown]
# The claim does not hold. With the same SMO, the least-squares spheres are slower in every repeat on every
# data set. They take about four times as long on average: from 1.8 times on glass to 7.3 times on satimage.
# Nearly every training example is a support vector of its least-squares sphere. So SMO must change nearly
# every multiplier, two in each step, while most multipliers of an enclosing sphere are zero. We do not know
# the paper's tolerance. With a larger one, SMO stops earlier and keeps fewer support vectors, as
# [chapter 12](12_sphere_classifiers.ipynb#the-papers-solver) shows.
#
# The closed form is faster than SMO on all four data sets, and is the better way to train these spheres. With
# the default solvers, neither kind of sphere is always the faster.
#
# Prediction is slower, as the paper itself says. The least-squares spheres need about four to nine times as
# many kernel values as the enclosing spheres.
#
# ## The verdicts

# %%
Markdown(table_of(claims.values()))

# %% [markdown]
# Choose the tree if prediction must be fast, there are many classes and many examples, and you can accept a
# slightly lower accuracy. Otherwise one-versus-one is the safer choice. Choose between the two kinds of
# sphere by cross-validation, and use the g-mean if the classes are imbalanced. Prefer spheres to an SVM only
# if you need their fast training or one of their special properties, such as adding a class without fitting
# the other classes again.
#
# ## Are the files up to date?
#
# We compute a part of each file again, on the first repeat of glass or wine, with the same code and seeds.
# `check_slice` raises an error if a result disagrees with the file. We do not compare the times, but we do
# compare the accuracy and the kernel values of the models that were timed.

# %%
run = Runner()
search = {"cv": study.splits, "inner_cv": 2, "prune": True}
on_glass = run.compare({name: study.SEARCHES[name] for name in ("tree", "OVO")}, "glass", **search)
check_slice(score_rows(on_glass), schemes)
both_kinds = {name: study.SPHERE_SEARCHES[name] for name in ("HSMC", "LSHS")}
check_slice(run.scores(both_kinds, "wine", **search), spheres)

costs, keys = study.costs_of("glass", repeat=0), ["dataset", "model", "repeat"]
check_slice(costs, times, keys=keys, tolerance=0.03)
check_slice(costs, times, keys=keys, measure="kernel_values", tolerance=3)
print("The recomputed results agree with the files.")


def grid_point(name: str, row: Row) -> tuple[float, float]:
    """The point that an SVM's search chose: its multiple of the default width, and its C."""
    default = scale_sigma(ts.Standardizer().fit_transform(ts.load_dataset(name).X))
    return round(row["params"]["model__sigma"] / default, 1), row["params"]["model__C"]


# The file has no grid point for glass, because its five folds choose different ones.
for name, fixed in study.CHOSEN.items():
    rows = on_glass.records if name == "glass" else schemes
    chosen = grid_point(name, select(rows, dataset=name, model="OVO", repeat=0)[0])
    print(f"{name:10} costs at {fixed}, OVO first chooses {chosen}")
    assert chosen == ((2, 512) if name == "glass" else fixed)

# %% [markdown]
# ## Try it
#
# Would one split have been enough? This cell prints the stored scores on one data set, for each repeat.

# %%
results = schemes  # or spheres
data_set = "glass"  # or "optdigits", "satimage", "letter"
measure = "accuracy"  # or "g_mean"

table = score_table(results, measure, dataset=data_set)
print("         mean   each repeat")
for name, repeats in zip(table.models, 100 * table.by_repeat[0]):
    print(f"{name:6}{repeats.mean():7.1f}  ", *(f"{score:5.1f}" for score in repeats))

# %% [markdown]
# 1. Compare the five repeats. The tree is last in the first repeat, and first in the second. One repeat could
#    have supported either conclusion.
# 2. Set `results = spheres`. The two kinds of sphere differ by less than one point in mean accuracy. Now set
#    `measure = "g_mean"`, and the least-squares spheres are far behind.
# 3. Keep these settings, and set `data_set = "letter"`, whose classes have almost equal sizes. The
#    least-squares spheres are now ahead of the enclosing spheres, by either measure.

# %% [markdown]
# ## Summary
#
# - Of the four claims, three are inconclusive and one does not hold.
# - The tree's mean accuracy is 0.8 points below OVO's, and 0.4 below OVR's. It is behind on all four data
#   sets, but clearly so only on letter.
# - The tree needs 74 to 98% as many kernel values as OVO, and predicts fastest on the three large data sets.
#   It does not always train faster.
# - Neither kind of sphere is always the more accurate, and a tuned SVM is more accurate than both.
# - With the same SMO, the least-squares spheres take about four times as long to train as the enclosing
#   spheres. They also predict more slowly, because they are not sparse.
#
# ## Quick questions
#
# **Question 1.** Why do we count kernel values, and not only measure the time?
#
# <details>
# <summary>Answer</summary>
#
# The count is the same on every computer. A time also depends on the hardware and on the implementation.
#
# </details>

# %% [markdown]
# **Question 2.** A class lies four nodes deep in a tree. Each node sends 99% of the examples that reach it
# along the correct branch. What is the accuracy on that class?
#
# <details>
# <summary>Answer</summary>
#
# By eq. 11.6 it is $0.99^4$, or about 96%.
#
# </details>

# %% [markdown]
# **Question 3.** On satimage, the least-squares spheres lose much more in g-mean than in accuracy. What does
# that tell you about their errors?
#
# <details>
# <summary>Answer</summary>
#
# The errors are concentrated in a few classes. The g-mean falls strongly if one class has a low recall, even
# if that class is small.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** Compute the interval of the tree's mean lead over each baseline without glass. Why does it
# change so much? Should it replace the interval that gave the verdict?
#
# <details>
# <summary>Solution</summary>
#
# Both intervals become much narrower, and the one for OVO lies just below zero. One example of glass is worth
# almost half a point, so the lead on glass changes by several points between repeats. The mean gives each
# data set the same weight, and so most of its variance comes from glass.
#
# It should not replace the verdict's interval. The paper's claim includes glass. Also, if we choose the data
# sets after seeing the results, the interval no longer has its stated confidence.
#
# </details>

# %% tags=["solution"]
# Solution 1
without_glass = paired(lead[1:].mean(axis=0))
for baseline, estimate, low, high in zip(BASELINES, *without_glass):
    print(f"over {baseline}: {estimate:+.2f} ({low:+.2f} to {high:+.2f})")
assert without_glass.high[0] < 0 < without_glass.high[1]

# %% [markdown]
# **Exercise 2.** A grid may be too small if its best point lies on its edge. Which kernel widths did the SVMs
# choose on the three large data sets? What does that mean for our tables?
#
# <details>
# <summary>Solution</summary>
#
# On satimage and letter all three schemes always chose the narrowest width, and on optdigits OVO always chose
# the widest. So a larger grid might raise the scores. On letter, where the difference is clearest, all three
# schemes are at the same edge, but we do not know whether they would gain equally. These need not be the best
# scores that an SVM can reach.
#
# </details>

# %% tags=["solution"]
# Solution 2
factors = {}
for name in DATASETS[1:]:
    for model in SCHEMES:
        rows = select(schemes, dataset=name, model=model)
        factors[name, model] = {grid_point(name, row)[0] for row in rows}
        print(f"{name:10}{model:5}", *sorted(factors[name, model]))
assert all(factors[name, model] == {0.5} for name in DATASETS[2:] for model in SCHEMES)
assert factors["optdigits", "OVO"] == {2}

# %% [markdown]
# **Exercise 3.** On letter, OVO evaluates 325 SVMs for each example, and the tree evaluates only a few. Why
# is the saving in kernel values so much smaller than that?
#
# <details>
# <summary>Solution</summary>
#
# The SVMs of OVO share their support vectors. A training example that is a support vector of twenty of them
# needs one kernel value, not twenty. The tree's first nodes are fitted on most of the training examples, and
# each has many support vectors. Also, if an example is a support vector of two nodes on the path, its kernel
# value is computed twice. So the tree's advantage is much smaller than the numbers of SVMs suggest.
#
# </details>

# %% [markdown]
# ## References
#
# - [Song and Huang](references.md#song-huang) make the claims for the tree.
# - [The paper on LSHS-MCSVM](references.md#lshs-mcsvm) makes those for the spheres.
# - [Hsu and Lin (2002)](references.md#hsu-2002) compare the usual schemes for many classes.
