# %% [markdown]
# # 30. The whole field compared
#
# Each paper on twin SVMs compares its model with a few others. One study is much larger. Tanveer, Gautam and
# Suganthan (2019) compare 187 classifiers on 90 data sets, and rank two least-squares twins first and second.
# In this chapter we ask whether the same is true on other data. We compare all the library's classifiers on
# 41 data sets, with the same folds and the same tuning effort.
#
# ## What you will learn
#
# - How to give many models equal tuning effort.
# - Which of the book's classifiers are as accurate as the SVM, and which are behind it.
# - How they compare in AUC, in time and under label noise.
# - How a small difference between two protocols can decide a ranking.
#
# You need: chapters [17](17_tuning.ipynb) and [18](18_friedman_nemenyi.ipynb), and
# [the rule for a verdict](20_claims_ha_mbsvm.ipynb#the-rule-for-a-verdict).
#
# You can follow the comparison without knowing each model. [Which model when](which-model.md) links each name
# to its chapter.
#
# The study's code is in [`field.py`](../lib/twinsphere/studies/field.py). It takes about 45 minutes on two
# cores, so this chapter reads the files that it wrote. To make them again:
#
# ```sh
# twinsphere reproduce field --out lib/twinsphere/studies/stored
# ```

# %%
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Markdown, display

import twinsphere as ts
from twinsphere import plots
from twinsphere.arrays import Matrix
from twinsphere.plots.style import COLOURS, GREY, use_style
from twinsphere.studies import Runner, check_slice, stored_rows
from twinsphere.studies import field as study
from twinsphere.studies.claims import Interval, claims_of, paired, values_of
from twinsphere.studies.field import SETS

use_style()
MODELS, THREE = list(study.SETTINGS), list(study.THREE)
SVM = MODELS.index("SVC")
stored = {part: stored_rows("field", part) for part in study.PARTS}

# %% [markdown]
# ## The protocol
#
# **The models** are all the library's classifiers, with the Gaussian (RBF) kernel. `SSLM` is left out,
# because it is a novelty detector. Of the schemes for many classes we take only `TreeSVM`, since [chapter
# 4](04_many_classes.ipynb) compares the others.
#
# **The data sets** are [bundled](reference/datasets.md) with the library. Several bundled sets are made from
# the same table, such as the five ecoli sets, and we take one of each such group. We leave out letter and
# abalone19, because a small sample of either has too few examples of a class. A set with more than 400
# examples is replaced by a random sample of 400. Thirteen of the sets are *unseen*: they took no part in the
# choice of the library's defaults.

# %%
n_classes = np.array([len(set(study.sample_of(name).y)) for name in SETS])
is_unseen = np.isin(SETS, study.UNSEEN_SETS)
print(f"{len(MODELS)} models and {len(SETS)} data sets, of which {is_unseen.sum()} are unseen")
print(f"{np.sum(n_classes == 2)} sets have two classes, and the others up to {n_classes.max()}")

# %% [markdown]
# **The tuning effort** is 36 grid points for every model. They are six kernel widths, from ⅛ to 4 times the
# default, with six settings of the model's other hyperparameters. We chose the six settings around each
# model's default, from the range of its default grid, and before any run. A model with several
# hyperparameters therefore has a coarser grid than a model with one. This is intended: needing more tuning is
# a real cost.

# %%
for name in THREE:
    print(f"{name:9}", study.SETTINGS[name])

# %% [markdown]
# For `C` and `energy2`, the value `None` is the model's default. `energy2` moves the threshold between the
# two planes ([chapter 26](26_the_family.ipynb)).
#
# > **Algorithm 30.1. Comparing many models on many data sets**
# >
# > *Input:* the models with their grids, and the data sets. *Output:* a table of scores, and the mean ranks.
# >
# > 1. For each data set, split the examples at random into four folds. All models get the same split.
# > 2. For each model and each fold:
# >     1. Standardise the features, using the other three folds alone.
# >     2. Choose a grid point by three-fold cross-validation within those folds, by accuracy, with
# >        [pruning](19_speed.ipynb#pruning).
# >     3. Fit the model at that point, and predict the fold that was held out.
# > 3. Score each model on its predictions for the whole data set.
# > 4. Rank the models on each data set, and average each model's ranks.
#
# ### How this differs from the study of 2019
#
# We have seen only that study's abstract. So we do not repeat its experiment. We ask whether its finding is
# also true in ours.
#
# | | Tanveer, Gautam and Suganthan | This chapter |
# |:--|:--|:--|
# | Classifiers | 8 twin SVMs, and 179 classifiers of an earlier study | 29 kernel methods |
# | Code | The 179 come from many libraries | One library, with one kernel and one scaling |
# | Data sets | 90 from the UCI repository | 41, mostly from there, of at most 400 examples |
# | Tuning | Not stated in the abstract | Nested, with 36 grid points for every model |
# | The two winners | ILSTSVM and RELS-TSVM | `LSTSVM` and `RELSTSVM` |
# | Many classes | Not stated in the abstract | One-versus-one for both twins and for `SVC` |
#
# ILSTSVM is the least-squares twin with a regulariser, which our `LSTSVM` has too. `RELSTSVM` is our
# reconstruction of RELS-TSVM. Either may differ in detail from the code of that study.
#
# ## Accuracy
#
# Friedman's test ([chapter 18](18_friedman_nemenyi.ipynb)) asks whether all the models perform alike.


# %%
def table(part: str, column: str, models: list[str] = MODELS) -> Matrix:
    """A stored column, with a row for each data set and a column for each model."""
    return values_of(stored[part], column, SETS, models)[:, :, 0]


accuracy = 100 * table("tuned", "accuracy")
test = ts.friedman_test(accuracy, methods=MODELS)
order = np.argsort(test.mean_ranks, kind="stable")
place = {MODELS[j]: number for number, j in enumerate(order, start=1)}
print(f"The models differ: {test.significant}. The critical difference is {test.critical_difference:.2f}.")
print(f"The best group has {len(test.groups[0])} models.")
print("Places:", ", ".join(f"{name} {place[name]}" for name in ("ITSVM", "HAMBSVM", *THREE)))

# %% tags=["hide-input"]
# alt: A critical-difference diagram of 29 models. ITSVM, HAMBSVM and LSTSVM lead, with mean ranks of 10 to
#   11, and SVC has 12. One bar joins the best 22 models. Two sphere classifiers are last.
plots.critical_difference(test)
plt.show()

# %% [markdown]
# **Figure 30.1.** The mean ranks by nested accuracy. A bar joins models that Nemenyi's test does not
# separate. No model is near rank 1, so none is best on most data sets.
#
# The models do differ. But with 29 of them, Nemenyi's test needs a difference of seven ranks, and its best
# group has 22 models. Ranks also hide the size of a difference. So we compare each model directly with `SVC`.
# Its *lead* is its score minus that of `SVC`, in percentage points (*points* for short). We average the lead
# over the data sets, and give a 95% confidence interval for each model alone. A model is *clearly* ahead or
# behind if its interval excludes zero.


# %%
def lead_over_svm(scores: Matrix) -> Interval:
    """Each model's mean lead with its own interval. The SVM is the column `SVM`."""
    return Interval(*np.transpose([paired(column - scores[:, SVM]) for column in scores.T]))


lead = lead_over_svm(accuracy)
print(f"SVC has a mean accuracy of {accuracy[:, SVM].mean():.1f}%.")
print(f"Clearly ahead of it: {np.sum(lead.low > 0)}. Clearly behind it: {np.sum(lead.high < 0)}.")
print(f"The largest lead is {lead.estimate.max():.2f}. The highest interval ends at {lead.high.max():.2f}.")
assert np.all(np.abs(lead.estimate[order[:13]]) < 0.25)


# %% tags=["hide-input"]
# alt: Each model's lead over SVC in accuracy, with its interval. The first thirteen models are within a
#   quarter of a point of zero. No interval lies wholly above zero, and thirteen lie wholly below it.
def draw_leads(ax: plt.Axes, found: Interval, models: list[int]) -> None:
    names = [MODELS[j] for j in models]
    estimate, low, high = (values[models] for values in found)
    colours = np.where(high < 0, COLOURS[1], np.where(low > 0, COLOURS[2], COLOURS[0]))
    ax.axvline(0, color=GREY, linewidth=1)
    ax.hlines(names, low, high, colors=colours)
    ax.scatter(estimate, names, c=colours, s=18)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", labelsize=9)


fig, ax = plt.subplots(figsize=(5.6, 6.0))
draw_leads(ax, lead, list(order))
ax.set_xlabel("accuracy minus that of SVC (points)")
plt.show()

# %% [markdown]
# **Figure 30.2.** Each model's mean lead over `SVC`, in the order of the mean ranks. An orange interval lies
# wholly below zero. No interval lies wholly above it.
#
# The first thirteen models are within a quarter of a point of the SVM. They include the twin SVM, MBSVM,
# HA-MBSVM and the robust twin (`RFLSTPMSVM`, which is not `RELSTSVM`). No model is clearly ahead, and no
# interval reaches a lead of one point. Thirteen models are clearly behind. Among them are all the twins with
# a parametric margin, except for the robust twin, and all three sphere classifiers. With 28 intervals, one or
# two may exclude zero by chance, so do not trust an interval that ends very near zero.
#
# The library's defaults were chosen on 28 of these data sets. Could that favour some models? The next cell
# divides the sets into seen and unseen ones, and also by their number of classes.

# %%
groups = {"seen": ~is_unseen, "unseen": is_unseen, "2 classes": n_classes == 2, "more": n_classes > 2}
by_group = {name: lead_over_svm(accuracy[sets]) for name, sets in groups.items()}
print("Mean lead", *(f"{name:>10}" for name in groups))
for name in "ITSVM", "HAMBSVM", "LSTSVM", "TWSVM", "MBSVM", "RELSTSVM":
    print(f"{name:9}", *(f"{found.estimate[MODELS.index(name)]:+10.2f}" for found in by_group.values()))
for name, found in by_group.items():
    print(f"Clearly ahead, {name}:", *np.array(MODELS)[found.low > 0])

# %% [markdown]
# No model is clearly ahead in any group, and these six models show no general advantage on the seen sets.
# Except for `MBSVM`, their leads are larger with many classes than with two. There HA-MBSVM is a point ahead
# of MBSVM, which it was made to improve. With two classes these two and `TWSVM` are the same model.
#
# ## Are the least-squares twins the best?

# %%
claim = claims_of("field")["twins"]
display(claim)
assert claim.verdict == "inconclusive"
for name in study.LEAST_SQUARES_TWINS:
    j = MODELS.index(name)
    print(f"{name:9} lead in accuracy: {lead.estimate[j]:+.2f} ({lead.low[j]:+.2f} to {lead.high[j]:+.2f})")

# %% [markdown]
# `LSTSVM` is third, and we cannot separate it from the SVM, which is sixth. `RELSTSVM` is eighteenth, and a
# point less accurate than the SVM. We test only the part of the claim that concerns the SVM. It is about
# ranks, and about both twins, so the weaker twin decides. Its interval ends just above zero, and the verdict
# is inconclusive. We find no sign that either twin is better than the SVM, and a lead of more than about 0.6
# points is unlikely on data like ours.
#
# Could our protocol be unfair to the twins? Our samples are small, and our grid does not vary the penalty
# parameter of `RELSTSVM`. So after seeing these results we compared the three models again, with up to 1,000
# examples of each set and 108 grid points each.
#
# We also measure how much a ranking can change when models are scored by different protocols. This is a
# general risk when scores come from several sources, and we have no evidence that it affects the study of
# 2019. We give the twins the best score over the grid, which has [selection bias](17_tuning.ipynb), and leave
# the SVM with its nested score.

# %%
nested, larger, optimistic = (
    100 * table(part, "accuracy", THREE) for part in ("tuned", "larger", "optimistic")
)
comparisons = {
    "Nested": (nested, nested),
    "Nested, with more examples and grid points": (larger, larger),
    "Best over the grid": (optimistic, optimistic),
    "Only the twins best over the grid": (optimistic, nested),
}
lines = ["| Lead over SVC (points) | LSTSVM | RELSTSVM |", "|:--|--:|--:|"]
for name, (twins, svm) in comparisons.items():
    cells = ["{:+z.1f} ({:+z.1f} to {:+z.1f})".format(*paired(twin - svm[:, 2])) for twin in twins.T[:2]]
    lines.append(f"| {name} | {' | '.join(cells)} |".replace(" -", " −").replace("(-", "(−"))
display(Markdown("\n".join(lines)))

mixed = accuracy.copy()
mixed[:, [MODELS.index(name) for name in THREE[:2]]] = optimistic[:, :2]
ranks = ts.friedman_test(mixed, methods=MODELS).mean_ranks
print("The best three, if only the twins get that score:", *np.array(MODELS)[np.argsort(ranks)[:3]])

# %% [markdown]
# More examples and a finer grid do not change the result: `LSTSVM` is about equal to the SVM, and `RELSTSVM`
# is about a point behind.
#
# If every model gets the best score over the grid, the result is as before. But if only the twins get it,
# they become first and second of all 29. This says nothing about how the study of 2019 was made. It shows
# that a difference of protocol can move a model by many places, because the selection bias is larger than
# the differences among the good models.
#
# ## AUC
#
# The area under the ROC curve (AUC, [chapter 28](28_scores_and_probabilities.ipynb)) measures how well a
# model's scores order the examples, whatever its threshold. We take the 26 sets with two classes, and average
# over the folds. The models are those that were tuned for accuracy. `TreeSVM` gives no scores, so it is left
# out.

# %%
with_scores = [name for name in MODELS if name != "TreeSVM"]
areas = 100 * table("tuned", "roc_auc", with_scores)[n_classes == 2]
area_lead = dict(zip(with_scores, np.transpose(lead_over_svm(areas))))
print(f"SVC has a mean AUC of {areas[:, SVM].mean():.1f}%.")
print("Clearly ahead: ", *(f"{name} {mean:+.1f}" for name, (mean, low, _) in area_lead.items() if low > 0))
print("Clearly behind:", *(f"{name} {mean:+.1f}" for name, (mean, _, high) in area_lead.items() if high < 0))
print(
    "Others:", *(f"{name} {area_lead[name][0]:+.1f}" for name in ("ITSVM", "HAMBSVM", "LSTSVM", "RELSTSVM"))
)

# %% [markdown]
# In AUC only two models are clearly behind the SVM. The twins that lead in accuracy are a little ahead of the
# SVM in AUC too, but not clearly. Only `LSVM` and `CVM` are clearly ahead, by less than a point. They solve
# the same problem, with the squared hinge loss. `RELSTSVM` orders the examples as well as the SVM does,
# although it is less accurate. That suggests a badly placed threshold: its default gives both classes the
# same total weight, but accuracy gives every example the same weight.
#
# ## Time
#
# We time the search that tunes a model for one fold, since that is most of the work. Each search ran on one
# core. Its time is divided by that of `SVC`, and we take the geometric mean over the data sets. These are the
# times of this library on small data. The [benchmarks](reference/benchmarks.md) have large data, and other
# libraries.

# %%
seconds = table("tuned", "search_seconds")
relative_time = np.exp(np.log(seconds / seconds[:, [SVM]]).mean(axis=0))
for name in "LSSVM", "LSTSVM", "RFLSTPMSVM", "TWSVM", "ITSVM", "HAMBSVM", "CVM", "TPinTSVM":
    print(f"{name:11}{relative_time[MODELS.index(name)]:5.1f} times the SVM's time")

# %% tags=["hide-input"]
# alt: Accuracy against tuning time for 29 models. Most lie between half and twice the time of SVC. The most
#   accurate ones form a flat row near zero. TPinTSVM is far to the right, and the sphere classifiers at the
#   bottom.
fig, ax = plt.subplots(figsize=(6.2, 4.2))
ax.axhline(0, color=GREY, linewidth=0.8)
ax.plot(relative_time, lead.estimate, "o", color=COLOURS[0], markersize=5)
above, right, left = (-8, 7, "center"), (6, -3, "left"), (-6, -3, "right")
labels = {"SVC": above, "ITSVM": above, "CVM": above, "LSVM": above, "LSTSVM": (0, -13, "center")}
labels |= dict.fromkeys(["TPinTSVM", "LSTPMSVM"], left)
labels |= dict.fromkeys(["NuSVC", "LSSVM", "GEPSVM", "HSMCSVM", "LSHSMCSVM", "MSMSVM"], right)
for name, (*offset, side) in labels.items():
    point = relative_time[MODELS.index(name)], lead.estimate[MODELS.index(name)]
    ax.annotate(name, point, offset, textcoords="offset points", ha=side, fontsize=9)
ax.set(xscale="log", xlim=(0.18, 50), ylim=(-4.4, 0.7), xlabel="tuning time, divided by that of SVC")
ax.set_xticks([0.25, 0.5, 1, 2, 4, 8, 16, 32], ["¼", "½", "1", "2", "4", "8", "16", "32"])
ax.set_ylabel("accuracy minus that of SVC (points)")
ax.minorticks_off()
plt.show()

# %% [markdown]
# **Figure 30.3.** Accuracy against the time to tune. The table at the end of the chapter names every point.
# More time does not give more accuracy.
#
# `LSTSVM` and the robust twin reach the SVM's accuracy in 0.7 of its time, because they solve linear systems.
# Most twins that solve quadratic programs take longer than the SVM here. A likely cause is that many must
# first factorise a matrix. `CVM` and `TPinTSVM` are slow because they solve a sequence of programs for each
# fit.
#
# ## Label noise
#
# Now 20% of the training examples get another class at random, also in the folds that tune the model. The
# test examples keep their labels. Every model gets the same wrong labels.

# %%
noisy = 100 * table("noise", "accuracy")
noisy_lead = lead_over_svm(noisy)
print(f"SVC loses {np.mean(accuracy[:, SVM] - noisy[:, SVM]):.1f} points.")
for title, chosen in ("ahead", noisy_lead.low > 0), ("behind", noisy_lead.high < 0):
    print(f"Clearly {title}: {chosen.sum()} of the models")
for name in "FuzzySVC", "ITSVM", "LSTSVM", "TWSVM", "HAMBSVM", "RFLSTPMSVM", "IFTSVM", "TPinTSVM":
    j = MODELS.index(name)
    print(f"{name:11} lead without noise {lead.estimate[j]:+.1f}, with noise {noisy_lead.estimate[j]:+.1f}")

# %% tags=["hide-input"]
# alt: Each model's lead over SVC under label noise, with its interval. No interval lies wholly above zero.
#   The variants of the SVM and ITSVM are near zero, and most other models lie wholly below it.
fig, ax = plt.subplots(figsize=(5.6, 6.0))
draw_leads(ax, noisy_lead, list(np.argsort(-noisy_lead.estimate, kind="stable")))
ax.set_xlabel("accuracy minus that of SVC, with 20% of wrong labels (points)", fontsize=10)
plt.show()

# %% [markdown]
# **Figure 30.4.** Each model's mean lead over `SVC` when a fifth of the training labels are wrong. An orange
# interval lies wholly below zero. Compare it with Figure 30.2: most models have moved to the left.
#
# The SVM loses 3.6 points, and most other models lose more. `HAMBSVM` and the robust twin were as accurate as
# the SVM without noise, and are now clearly behind it. `TWSVM` and `LSTSVM` are about a point behind, but
# this is less certain. A likely cause is the squared loss on a plane's own class, which gives a distant,
# mislabelled example a large effect. `ITSVM` is the one twin that stays within half a point of the SVM.
# Several models were designed to resist noise, but none is clearly ahead of a tuned SVM. We tried only one
# kind and one level of label noise here. [Chapter 23](23_claims_robust_twin.ipynb#is-it-robust-to-noise) has
# other levels, and noise in the features.
#
# ## All the results
#
# Every score is a mean over the data sets, in percent. *Untuned* is the accuracy at the model's defaults.
# *Noisy* is the tuned accuracy with 20% of wrong labels. *Time* is the time to tune, divided by that of
# `SVC`.

# %% tags=["hide-input"]
# The table of all the models
untuned = 100 * table("untuned", "accuracy")
mean_area = dict(zip(with_scores, areas.mean(axis=0)))
lines = ["| Model | Rank | Accuracy | Untuned | Noisy | AUC | Time |", "|:--" + "|--:" * 6 + "|"]
for j in order:
    cells = [test.mean_ranks[j], *(scores[:, j].mean() for scores in (accuracy, untuned, noisy))]
    cells += [mean_area.get(MODELS[j], np.nan), relative_time[j]]
    lines.append(f"| {MODELS[j]} | {' | '.join(f'{cell:.1f}' for cell in cells)} |".replace("nan", ""))
display(Markdown("\n".join(lines)))

gain = (accuracy - untuned).mean(axis=0)
print(f"First thirteen: tuning gains {gain[order[:13]].min():.1f} to {gain[order[:13]].max():.1f} points.")

# %% [markdown]
# Among the first thirteen models, tuning gains one or two points, and the choice of model less than half a
# point. So tune one good model before you try another. [Which model when](which-model.md) gives the advice
# that follows from this table. `twinsphere compare` runs `SVC` and the four plane models with the best mean
# ranks, unless you name others.
#
# These results have limits. The data sets are small, and have at most 64 features. Only the Gaussian kernel
# was tried. Each set was split once, so the score on a single set is uncertain, and only the means are
# reliable. And a model that is behind on average may still be the best one for your data.
#
# ## Are the files up to date?
#
# We compute a small part of each file again, with the same code and seeds. `check_slice` raises an error if
# that part disagrees with the file.

# %%
run, data = Runner(), study.sample_of("appendicitis")
slices = {
    "untuned": study.scores(run, study.SETTINGS, data, tune=False),
    "tuned": study.scores(run, study.THREE, data),
    "noise": study.scores(run, study.THREE, data, alter=ts.Noise("label", study.LABEL_NOISE)),
    "optimistic": study.scores(run, study.THREE, data, estimate="optimistic"),
    "larger": study.scores(run, study.MORE_SETTINGS, data),
}
for part, fresh in slices.items():
    check_slice(fresh, stored[part], tolerance=0.02)
print("The recomputed scores agree with the files.")

# %% [markdown]
# ## Try it
#
# Many papers use about ten data sets. This cell draws a few of our 41 at random, and ranks the models on
# them.

# %%
n_sets = 10  # from 2 to 41
seed = 0
part = "tuned"  # or "untuned", "noise"

drawn = np.random.default_rng(seed).choice(len(SETS), n_sets, replace=False)
ranks = ts.friedman_test(table(part, "accuracy")[drawn], methods=MODELS).mean_ranks
for j in np.argsort(ranks, kind="stable")[:5]:
    print(f"{MODELS[j]:11}{ranks[j]:5.1f}")

# %% [markdown]
# 1. Try the seeds 1, 2 and 3. Watch how the winner changes.
# 2. Set `n_sets = 30`, and try the seeds again. The winner still changes, because the leaders are so close.
# 3. Set `n_sets = 41` and `part = "untuned"`. The SVM is first, by a very small difference.

# %% [markdown]
# ## Summary
#
# - With equal tuning effort on 41 data sets, no classifier is clearly more accurate than the SVM. Twelve
#   others are within a quarter of a point of it.
# - `LSTSVM` is one of them, and is quicker to tune on these small sets. `RELSTSVM` is a point behind in
#   accuracy, but not in AUC. We could not confirm that these two are the best classifiers.
# - With wrong labels, most twins fall behind the SVM. `ITSVM` does not.
# - The bias of an optimistic score is larger than the differences among the good models. Compare only scores
#   that come from one protocol.
#
# ## Quick questions
#
# **Question 1.** `ITSVM` has the best mean rank. Is it the best of these classifiers?
#
# <details>
# <summary>Answer</summary>
#
# We cannot say so. Some model must be first, even among equal ones. Its interval in Figure 30.2 contains
# zero.
#
# </details>

# %% [markdown]
# **Question 2.** Why do we take only one of the five ecoli sets?
#
# <details>
# <summary>Answer</summary>
#
# They share most of their examples. Friedman's test and the intervals assume independent data sets, so five
# similar ones would count the same evidence five times.
#
# </details>

# %% [markdown]
# **Question 3.** Nemenyi's test puts `LSSVM` in the best group, but its interval in Figure 30.2 lies below
# zero. Is that a contradiction?
#
# <details>
# <summary>Answer</summary>
#
# No. Nemenyi's test allows for all 406 pairs of models at once, and uses only ranks. The interval is for one
# pair, and uses the sizes of the differences. A test that finds no difference does not show that there is
# none.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** Draw ten of the data sets 500 times. How many different models are first at least once? How
# often is the most frequent winner first?
#
# <details>
# <summary>Solution</summary>
#
# Nineteen models are first at least once, and none in more than a third of the draws. So a comparison on ten
# data sets can name almost any good model as the best.
#
# </details>

# %% tags=["solution"]
# Solution 1
rng = np.random.default_rng(0)
winners = [test.ranks[rng.choice(len(SETS), 10, replace=False)].mean(axis=0).argmin() for _ in range(500)]
wins = np.bincount(winners)
print(f"{np.count_nonzero(wins)} models win. {MODELS[wins.argmax()]} wins in {wins.max() / 500:.0%} of them.")

# %% [markdown]
# **Exercise 2.** Suppose that the true lead of `HAMBSVM` is the one that we measured. How many data sets
# would it take for the 95% interval to exclude zero?
#
# <details>
# <summary>Solution</summary>
#
# With $N$ data sets, the interval reaches about $1.96\, s / \sqrt{N}$ to each side, where $s$ is the standard
# deviation of the leads. This equals the mean lead $m$ when $N = (1.96\, s / m)^2$. That is about 260 data
# sets. A difference that is so hard to show is also too small to matter in most applications.
#
# </details>

# %% tags=["solution"]
# Solution 2
leads = accuracy[:, MODELS.index("HAMBSVM")] - accuracy[:, SVM]
print(f"{(1.96 * leads.std(ddof=1) / leads.mean()) ** 2:.0f} data sets")

# %% [markdown]
# **Exercise 3.** On which data sets is `RELSTSVM` furthest behind the SVM? What is its mean lead without the
# three monks sets? May we report that number in place of ours?
#
# <details>
# <summary>Solution</summary>
#
# They are monks-1, balance-scale, blood and monks-2. Without the monks sets it is 0.7 points behind. We may
# report that beside our result, but not in its place. Choosing the data sets after seeing the scores is
# another form of selection bias.
#
# </details>

# %% tags=["solution"]
# Solution 3
leads = accuracy[:, MODELS.index("RELSTSVM")] - accuracy[:, SVM]
print(*(f"{SETS[i]} {leads[i]:+.1f}" for i in np.argsort(leads)[:4]), sep=", ")
print(f"Without monks: {leads[~np.char.startswith(SETS, 'monks')].mean():+.2f}")

# %% [markdown]
# ## References
#
# - [Tanveer, Gautam and Suganthan (2019)](references.md#tanveer-gautam-2019) make the claim.
#   [Tanveer, Khan and Ho (2016)](references.md#tanveer-2016) introduce RELS-TSVM.
# - [Demšar (2006)](references.md#demsar-2006) describes the tests and the diagram.
# - [Cawley and Talbot (2010)](references.md#cawley-2010) show how selection bias can change a ranking.
