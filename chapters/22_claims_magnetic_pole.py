# %% [markdown]
# # 22. Claims: the magnetic pole
#
# The magnetic-pole classifier, MPMMFC, attracts one class to a hyperplane, the *pole*, and repels the other
# class from it. [Its paper](references.md#mpmmfc) says that it needs fewer support vectors than the usual
# SVMs, that it classifies most data sets better, and that it is a good novelty detector. Here we repeat the
# experiments, and give each claim a verdict.
#
# ## What you will learn
#
# - How to compare classifiers on imbalanced classes, by the g-mean.
# - How to use controls to find which part of a model causes a gain.
# - Why the position of the decision boundary within the margin matters.
# - How much a few known anomalies help in novelty detection.
# - What an inconclusive result still tells us.
#
# You need: chapters [13](13_memberships.ipynb), [14](14_magnetic_pole.ipynb) and [17](17_tuning.ipynb), and
# [the rule for a verdict](20_claims_ha_mbsvm.ipynb#the-rule-for-a-verdict) of chapter 20.
#
# The study's code is in [`magnetic_pole.py`](../lib/twinsphere/studies/magnetic_pole.py). It takes too long
# to run in a notebook, so this chapter reads the files that one command wrote:
#
# ```sh
# twinsphere reproduce magnetic-pole --out lib/twinsphere/studies/stored
# ```

# %%
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Markdown, display

import twinsphere as ts
from twinsphere import plots
from twinsphere.studies import Row, Runner, check_slice, score_table, select, stored_rows
from twinsphere.studies import magnetic_pole as study
from twinsphere.studies.claims import claims_of, leads, paired, table_of
from twinsphere.studies.claims.magnetic_pole import SEVEN_SETS, leads_by_table

plots.use_style()

banana = stored_rows("magnetic-pole", "banana")
two_class = stored_rows("magnetic-pole", "two-class")
one_class = stored_rows("magnetic-pole", "one-class")
claims = claims_of("magnetic-pole")

# %% [markdown]
# ## The protocol
#
# The paper has two tables of results, one for two classes and one for novelty detection, which it calls
# one-class tasks. We did not have these tables, so we test its statements and not its numbers.
#
# Like the paper, we use the Gaussian (RBF) kernel with seven kernel widths, tune by five-fold
# cross-validation, and take the mean of ten repeats. The score is the **g-mean**: the square root of the
# product of the two classes' recalls. A model that never predicts one of the classes scores zero.
#
# The text that we had does not give the following details, so we chose them:
#
# - For two classes, each repeat splits the examples (the rows of `X`) at random into two halves. A model is
#   tuned and trained on one half, and tested on the other. So its score has no selection bias
#   ([chapter 17](17_tuning.ipynb)). All models get the same splits.
# - The features are standardised with the means and standard deviations of the training examples.
# - The largest class is attracted, and all the others together are repelled. If several classes are equally
#   large we take the second, which is versicolor on iris.
# - "Monks" is the first of the three monks problems, without its repeated examples. The paper's wheat data
#   are the data set `seeds`.
#
# **Our grids differ from the paper's.** At each kernel width, the paper gives MPMMFC 864 grid points and the
# C-SVM nine. For equal tuning effort, we give every model 36, and score each on all five folds. So MPMMFC has
# a small part of its grid, and most baselines have the paper's range in finer steps.
#
# | Name | What it is | Its 36 grid points at each width |
# |---|---|---|
# | MPMMFC | The paper's model, with the boundary on the pole | Six $\nu$ from 1 to 50; $k = 0$ or 3 |
# | C-SVM | The ordinary SVM, a baseline for two classes | $C$ from 0.01 to 10 |
# | nu-SVM | The ν-SVM, a baseline for two classes | $\nu$ from 0.01 to 0.9 |
# | SSLM | The sphere model of chapter 14, a baseline for one class | The paper's whole grid |
# | OCSVM | The one-class SVM, a baseline for one class | $\nu$ from 0.001 to 1 |
# | midway k=3 | MPMMFC with the boundary in the middle of the margin | Twelve $\nu$ from 1 to 60; $k = 3$ |
# | midway k=0 | The same without fuzzy memberships | Twelve $\nu$ from 1 to 60; $k = 0$ |
# | balanced SVC | The C-SVM with weights that give each class an equal total | $C$ from ⅛ to 256 |
#
# Here $k$ is the number of nearest neighbours for the fuzzy memberships. With $k = 0$, every membership is 1.
# The three forms of MPMMFC also try $\nu_2 = 0.001$, 0.01 and 0.1, with $\nu_1 = 0.01$. Only the products
# $\nu\nu_1$ and $\nu\nu_2$ matter, so one value of $\nu_1$ covers most of the range. A grid of one
# hyperparameter has equal steps on a logarithmic scale. The last three models are our *controls*, which show
# the effects of the model's parts. No verdict depends on them.
#
# Some grid points give no model, because the problem is infeasible or its margin is too small to compute. The
# search takes the best of the others. So the effort is equal in grid points, but not in usable ones. By
# eq. 14.9, MPMMFC's six points with $\nu\nu_2 > 1$ are always infeasible, and memberships can exclude more.
# The ν-SVM is infeasible if $\nu$ is more than twice the minority class's share of the examples.
#
# **The verdicts** follow [the rule of chapter 20](20_claims_ha_mbsvm.ipynb#the-rule-for-a-verdict). A model's
# *lead* is its score minus a baseline's, in percentage points, or *points* for short. The paired differences
# are the leads in the ten repeats. So a 95% confidence interval describes the effect of the random split, on
# these data sets. We read "similar" and "about equal" as at most two points behind, and "a little behind" as
# at most five. For "clearly better" we ask only that the whole interval of the lead is above zero.
#
# ## Fewer support vectors?
#
# The paper draws three classifiers on a banana-shaped data set. We use the well-known banana benchmark, which
# may not be the same one. We train on 400 of its examples, and test on the other 4,900. The number after ± is
# the standard deviation over the repeats.

# %%
support = score_table(banana, "n_support")
quality = score_table(banana, "g_mean")
print("        support vectors        g-mean")
for j, name in enumerate(support.models):
    count = f"{support.mean[0, j]:.0f} ± {support.std[0, j]:.0f}"
    score = f"{100 * quality.mean[0, j]:.1f} ± {100 * quality.std[0, j]:.1f}"
    print(f"{name:<12}{count:>11}{score:>14}")

pole, c_svm, nu_svm, _ = support.by_repeat[0]
print(f"MPMMFC has fewer than both baselines in {np.sum(pole < np.minimum(c_svm, nu_svm))} of 10 repeats")
display(claims["support vectors"])
assert claims["support vectors"].verdict == "inconclusive"

# %% [markdown]
# The means agree with the paper. MPMMFC has 103 support vectors, against 139 for the C-SVM and 126 for the
# ν-SVM, and its g-mean is about one point lower. But the number changes so much between splits that ten
# repeats cannot confirm a difference of 23. The verdict is inconclusive, which is not evidence against the
# paper.
#
# The number depends on the hyperparameters that the search chooses (exercise 1). The control "midway k=3"
# solves the same optimisation problem as MPMMFC, at other grid points, and has the largest mean number.
#
# To draw the first repeat, we fit each model again with the hyperparameters that its search chose.

# %%
data = study.one_against_rest("banana")
[(train, test)] = study.banana_split(data, repeat=0)
X = (data.X - data.X[train].mean(axis=0)) / data.X[train].std(axis=0)

fitted = {}
for row in select(banana, repeat=0):
    model = study.two_class_models()[row["model"]].model.set_params(**row["params"])
    fitted[row["model"]] = model.fit(X[train], data.y[train])
    assert abs(len(model.support_) - row["n_support"]) <= 2
    assert abs(model.score(X[test], data.y[test]) - row["accuracy"]) < 0.002

# %% tags=["hide-input"]
# alt: Four classifiers on the banana data, with their support vectors circled and counted.
fig, axes = plt.subplots(2, 2, figsize=(6.4, 5.7), sharex=True, sharey=True)
for ax, row in zip(axes.flat, select(banana, repeat=0)):
    model = fitted[row["model"]]
    plots.decision_regions(model, X[train], data.y[train], ax, planes=False, margins=False, legend=False)
    ax.set_title(f"{row['model']}: {row['n_support']:.0f} support vectors", fontsize=10)
    ax.label_outer()
plt.show()

# %% [markdown]
# **Figure 22.1.** Four classifiers on the first split of the banana data, with their support vectors circled.
# The decision boundaries are similar where the examples lie. On this split the ν-SVM has the fewest support
# vectors.
#
# ## Two classes
#
# Here are the test scores of the paper's three classifiers.

# %%
classifiers = ["MPMMFC", "C-SVM", "nu-SVM"]
display(score_table(two_class, "g_mean", model=classifiers))
accuracy = score_table(two_class, "accuracy", model=classifiers)
for name, mean in zip(classifiers, accuracy.mean.mean(axis=0)):
    print(f"Mean accuracy of {name}: {mean:.1%}")

# %% [markdown]
# MPMMFC leads both baselines by about seven points on spectf and blood, the two most imbalanced data sets. It
# is about equal to them on pima, and has the lowest g-mean on the other eight. Its mean g-mean is 78.4,
# against 79.4 and 79.8. In accuracy, for which no model was tuned, it is six points behind.
#
# One claim names the ν-SVM, so it belongs to this table alone.

# %%
display(claims["behind"])
assert claims["behind"].verdict == "holds"

# %% [markdown]
# The weaker case is seeds, where MPMMFC is 1.5 points behind. On blood it is ahead of the ν-SVM. That is
# better than the paper says, which does not count against a claim.
#
# ## Novelty detection with a few anomalies
#
# In *novelty detection*, nearly all training examples are normal, and the task is to recognise anomalies. We
# did not have the paper's protocol for it, so this experiment is a reconstruction.
#
# The largest class is the normal one, and 70% of it is used for training. Anomalies make up 5% of the
# training set, but there are at least five, one for each fold of the search. All other examples form the test
# set. The one-class SVM is fitted on the normal examples alone. For it, the anomalies are used only to choose
# the hyperparameters.
#
# This claim names no data set, so we judge it by the mean over all eleven. The function `mean_lead` gives
# such a mean with its interval. It makes one comparison, so its interval is a little narrower than the
# claim's, which must cover both baselines.


# %%
def mean_lead(rows: list[Row], model: str, baseline: str) -> dict[str, float]:
    """Print a model's mean lead in g-mean with its interval, and return its lead on each data set."""
    lead = leads(rows, "g_mean", study.SETS, model, [baseline])[:, 0]  # by data set and repeat
    estimate, low, high = paired(lead.mean(axis=0))
    print(f"{model} minus {baseline}: {estimate:+z.1f} ({low:+z.1f} to {high:+z.1f})")
    return dict(zip(study.SETS, lead.mean(axis=1)))


display(score_table(one_class, "g_mean"))
over_sslm, over_ocsvm, over_svc = (
    mean_lead(one_class, "MPMMFC", baseline) for baseline in ("SSLM", "OCSVM", "balanced SVC")
)
display(claims["novelty"])
assert claims["novelty"].verdict == "holds"
assert [name for name in study.SETS if over_sslm[name] < -2] == ["liver", "glass"]
assert [name for name in study.SETS if over_ocsvm[name] < 0] == ["glass"]
assert 0.4 < over_ocsvm["spectf"] / sum(over_ocsvm.values()) < 0.5

# %% [markdown]
# The claim holds. The stronger baseline is SSLM, which also trains on the few anomalies. MPMMFC is similar to
# it, but not better: it is half a point behind on average, and more than two points behind on liver and
# glass. It leads the one-class SVM by 7.1 points, and on every data set except glass. Nearly half of that
# mean lead comes from spectf. It also leads our control, the balanced SVC, by 2.3 points.
#
# The standard deviations are large, because each search has so few anomalies. So a difference of a few points
# on one data set says little.
#
# ## The two tables together
#
# The paper says that its model is clearly better than its baselines on seven data sets, and about equal to
# them on iris and pima. It says this of its two tables together, and we do not know which data set is in
# which table. So we take the reading that is best for the paper:
#
# 1. For each data set and table, take MPMMFC's lead over the better of that table's two baselines.
# 2. For each data set, keep the table with the larger lead.
# 3. The claim is about all its data sets, so take the smallest of these leads.
#
# The same three steps give the lower and the upper end of the interval. So the two ends can come from
# different data sets. Figure 22.2 shows the results of step 1.

# %%
groups = {"seven sets": SEVEN_SETS, "about equal": ("iris", "pima")}
by_table = {key: leads_by_table(names) for key, names in groups.items()}
for key in groups:
    display(claims[key])
    assert claims[key].verdict == "inconclusive"

seven, names = by_table["seven sets"], np.array(SEVEN_SETS)
assert list(names[seven.estimate.max(axis=0) > 0]) == ["breast", "spectf"] and (seven.low < 0).all()
assert list(names[seven.high[0] < 0]) == ["balance-scale", "monks-1", "heart"] and (seven.high[1] > 0).all()
assert names[seven.estimate.max(axis=0).argmin()] == "glass"
assert names[seven.high.max(axis=0).argmin()] == "breast"
assert np.allclose(by_table["about equal"].estimate.max(axis=0), [-1.2, 1.0], atol=0.05)

# %% tags=["hide-input"]
# alt: MPMMFC's lead on nine data sets, with an interval for each of the two tables. On every data set at
#   least one interval contains the value that the claim needs, and none lies wholly above it.
fig, axes = plt.subplots(2, 1, figsize=(6.4, 5.2), sharex=True, height_ratios=[7, 2])
for ax, key, title in zip(axes, groups, ["Claim: clearly better", "Claim: about equal"]):
    places = np.arange(len(groups[key]))
    for j, (label, marker) in enumerate([("two classes", "o"), ("one class", "s")]):
        estimate, low, high = (values[j] for values in by_table[key])
        reach = [estimate - low, high - estimate]
        ax.errorbar(estimate, places + 0.3 * j - 0.15, xerr=reach, fmt=marker, markersize=4, label=label)
    ax.axvline(claims[key].bound, color="grey", linestyle="--", linewidth=1)
    ax.set_yticks(places, groups[key])
    ax.set_ylim(len(places) - 0.5, -0.5)
    ax.set_title(title, fontsize=10)
axes[0].legend(loc="upper right")
axes[1].set_xlabel("MPMMFC's lead in g-mean over the better baseline (points)")
plt.show()

# %% [markdown]
# **Figure 22.2.** MPMMFC's lead in each table, with 95% intervals that hold together for each claim. A dashed
# line marks the value that the claim needs. No interval lies wholly to the right of its line, and no data set
# has both intervals wholly to the left.
#
# Both verdicts are inconclusive: our experiment neither confirms nor refutes these claims. It still tells us
# something.
#
# - **The seven data sets.** The estimated lead is positive only on spectf for two classes, and very slightly
#   on breast for one class. The weakest case is glass, 3.2 points behind in its better table. For two
#   classes, the whole interval is below zero on balance-scale, monks-1 and heart. The claim stays open
#   because the one-class intervals of those three contain zero.
# - **The meaning of "clearly" matters.** The upper end of the claim's interval, 1.0, comes from breast. If
#   "clearly better" meant a lead of two points, the claim would not hold.
# - **Iris and pima.** The estimates agree with the paper. In the one-class table MPMMFC is 1.2 points behind
#   on iris, and 1.0 ahead on pima. But the intervals are too wide to exclude being more than two points
#   behind.
#
# ## Which parts of the model help?
#
# The model has three special parts: the decision boundary on the pole, the fuzzy memberships, and the equal
# total weight of the two classes. The controls test them on the two-class tasks.
# [Chapter 28](28_scores_and_probabilities.ipynb#class-weights) explains why class weights tend to raise the
# g-mean.

# %%
display(score_table(two_class, "g_mean", model=["MPMMFC", "midway k=3", "midway k=0", "balanced SVC"]))
midway = mean_lead(two_class, "midway k=3", "MPMMFC")
memberships = mean_lead(two_class, "midway k=3", "midway k=0")
weights = mean_lead(two_class, "balanced SVC", "C-SVM")
balanced = mean_lead(two_class, "balanced SVC", "MPMMFC")
mean_lead(two_class, "midway k=0", "balanced SVC")

assert min(midway.values()) > 0 and min(balanced.values()) > 0
assert memberships["blood"] / sum(memberships.values()) > 0.5
assert [round(weights[name]) for name in ("spectf", "blood", "monks-1")] == [12, 13, 4]

# %% [markdown]
# - **The pole is a poor place for the decision boundary.** With the boundary midway, the g-mean is higher on
#   all eleven data sets, by 3.8 points on average. The two grids differ too, but exercise 2 shows the effect
#   with equal hyperparameters. The pole lies at the edge of the attracted class, so new examples of that
#   class often fall just outside it.
# - **The memberships do not help here.** They lower the mean g-mean by 0.6 points. More than half of that
#   comes from blood.
# - **Equal class weights help on imbalanced classes.** The balanced SVC leads the C-SVM by 3.4 points on
#   average, and by 12 and 13 on spectf and blood. Its larger values of $C$ explain a part of the mean: it
#   also gains 4 points on monks-1, whose classes are equally large.
#
# The balanced SVC has a higher g-mean than MPMMFC on all eleven data sets, by 4.4 points on average. With the
# boundary midway and no memberships, MPMMFC is a ν-SVM with class weights, and the two have the same mean.
#
# ## Are the files up to date?
#
# Above, we fitted the models for the banana data again. Here we repeat the first split of iris for the other
# two files, with the whole search of MPMMFC and of one baseline. `check_slice` raises an error if a result
# disagrees with the file.

# %%
for stored, models, split, baseline in [
    (two_class, study.two_class_models(), study.halves, "C-SVM"),
    (one_class, study.one_class_models(), study.few_anomalies, "SSLM"),
]:
    chosen = {name: models[name] for name in ("MPMMFC", baseline)}
    fresh = study.scores(Runner(), chosen, ["iris"], split, repeats=1)
    assert len(fresh) == len(chosen)
    check_slice(fresh, stored, measure="g_mean", tolerance=0.02)
    print(f"MPMMFC and {baseline} agree with the file")

# %% [markdown]
# ## The verdicts

# %%
Markdown(table_of(claims.values()))

# %% [markdown]
# These verdicts depend on our splits, our grids and our reconstruction of the one-class protocol. The paper's
# numbers may be correct for its own setting.
#
# ## Try it
#
# Whether MPMMFC is ahead depends on the measure and on the baseline. This cell subtracts the score of one
# model from that of another, on each data set of the two-class experiment.

# %%
first, second = "MPMMFC", "C-SVM"  # or "nu-SVM", "midway k=3", "midway k=0", "balanced SVC"
measure = "g_mean"  # or "accuracy"

print(f"{first} minus {second}, in points")
for name, lead in zip(study.SETS, leads(two_class, measure, study.SETS, first, [second])):
    print(f"{name:<14}{lead.mean():+z6.1f}")

# %% [markdown]
# Change one setting at a time, and run the cell again.
#
# 1. Set `measure = "accuracy"`. On spectf and blood, the two largest leads become large negative differences.
#    MPMMFC classifies more of the minority class correctly, but less of the majority class.
# 2. Set `second = "balanced SVC"`. Now MPMMFC is behind on every data set.
# 3. Set `second = "midway k=3"`. A decision boundary on the pole loses most on monks-1, and least on blood.

# %% [markdown]
# ## Summary
#
# - Two of the paper's five claims hold, and three are inconclusive.
# - For two classes, MPMMFC's mean g-mean is about one point below its baselines', and its accuracy six
#   points. It leads on the two most imbalanced data sets, but an SVM with class weights is even better there.
#   For two classes, use that SVM.
# - For two classes, a decision boundary in the middle of the margin is better than one on the pole. The fuzzy
#   memberships do not help here.
# - For novelty detection with a few known anomalies, MPMMFC is similar to SSLM, and both are better on
#   average than the one-class SVM.
#
# ## Quick questions
#
# **Question 1.** A model has the recall 0.9 on one class and 0.4 on the other. What is its g-mean?
#
# <details>
# <summary>Answer</summary>
#
# $\sqrt{0.9 \cdot 0.4} = 0.6$.
#
# </details>

# %% [markdown]
# **Question 2.** Which two models would you compare to measure the effect of the memberships?
#
# <details>
# <summary>Answer</summary>
#
# "midway k=3" and "midway k=0". They differ only in the memberships.
#
# </details>

# %% [markdown]
# **Question 3.** Why is the comparison of MPMMFC with the C-SVM not enough to show that the pole is useful?
#
# <details>
# <summary>Answer</summary>
#
# The two models also differ in their class weights, their memberships and their grids. Any of these could
# cause a difference.
#
# </details>

# %% [markdown]
# **Question 4.** On monks-1, MPMMFC is 11 points behind the ν-SVM. Why does that not refute the claim about
# the seven data sets?
#
# <details>
# <summary>Answer</summary>
#
# That result is for two classes, and the paper may mean its one-class table. There, the interval of the lead
# on monks-1 contains zero (Figure 22.2).
#
# </details>

# %% [markdown]
# ## Exercises

# %% [markdown]
# **Exercise 1.** On the banana data, fit the ν-SVM at $\sigma = 0.8$ with $\nu = 0.25$, 0.3 and 0.4. How do
# the number of support vectors and the accuracy change?
#
# <details>
# <summary>Solution</summary>
#
# At least a fraction $\nu$ of the 400 examples are support vectors, so their number grows with $\nu$. From
# 0.3 to 0.4 it changes by more than the mean difference between MPMMFC and the ν-SVM, while the accuracy
# hardly changes. A search that uses only the score has no reason to find the sparsest model.
#
# </details>

# %% tags=["solution"]
# Solution 1
counts, accuracies = [], []
for nu in (0.25, 0.3, 0.4):
    model = ts.NuSVC(nu=nu, sigma=0.8).fit(X[train], data.y[train])
    counts.append(len(model.support_))
    accuracies.append(model.score(X[test], data.y[test]))
    print(f"ν = {nu:.2f}: {counts[-1]} vectors, {accuracies[-1]:.1%}")
assert counts[2] - counts[1] > 25 and np.ptp(accuracies[1:]) < 0.005

# %% [markdown]
# **Exercise 2.** Which class loses recall when the decision boundary is on the pole? On monks-1, find the
# recall of each class with the boundary there and midway, at the default parameters.
#
# <details>
# <summary>Solution</summary>
#
# The attracted class. Its margin violations, and many of its new examples, lie inside the margin. A boundary
# on the pole assigns the whole margin to the other class.
#
# </details>

# %% tags=["solution"]
# Solution 2
monks = study.one_against_rest("monks-1")
models = {"pole": ts.MPMMFC(boundary=0.0), "midway": ts.MPMMFC(boundary=0.5)}
result = ts.compare(models, [monks], tune=False, progress=False)
recalls = {}
for (_, name, _), [counts] in result.confusions.items():
    repelled, recalls[name] = counts.diagonal() / counts.sum(axis=1)
    print(f"{name}: attracted {recalls[name]:.0%}, repelled {repelled:.0%}")
assert recalls["pole"] < recalls["midway"] - 0.1

# %% [markdown]
# **Exercise 3.** Spectf has 212 examples in one class and 55 in the other. What are the accuracy and the
# g-mean of always predicting the majority class? And of a model with a recall of 75% on each class?
#
# <details>
# <summary>Solution</summary>
#
# The first has the accuracy 212/267, or 79%, and the g-mean $\sqrt{1 \cdot 0} = 0$. The second has 75% on
# both measures. Accuracy prefers the useless model, so the paper has a good reason to use the g-mean.
#
# </details>

# %% [markdown]
# ## References
#
# - The [magnetic-pole paper](references.md#mpmmfc) is the source of the grids and the claims.
# - [Wu and Ye (2009)](references.md#wu-2009) introduced SSLM, and
#   [Schölkopf and others (2001)](references.md#scholkopf-2001) the one-class SVM.
