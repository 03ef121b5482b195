# %% [markdown]
# # 20. Claims: HA-MBSVM
#
# [The paper on HA-MBSVM](references.md#mo-2023) reports that this model is more accurate than the SVM and
# MBSVM, and that its parts work best together. Here we repeat its experiments, and give each claim a verdict.
# The paper's tables were not available to us, so we test what its text says about them. The rule for a
# verdict also serves chapters 21 to 23 and 30.
#
# ## What you will learn
#
# - How to compute a confidence interval from paired differences, and turn it into a verdict.
# - Why a claim about many cases is hard to confirm.
# - How much selection bias adds to the best score of a grid search.
# - Which hyperparameters of HA-MBSVM affect its accuracy.
# - How to read an ablation study, and why it needs controls.
#
# You need: chapters [10](10_ha_mbsvm.ipynb), [17](17_tuning.ipynb) and [18](18_friedman_nemenyi.ipynb).
#
# The study's code is in [`ha_mbsvm.py`](../lib/twinsphere/studies/ha_mbsvm.py). It takes too long to run in a
# notebook, so this chapter reads the files that one command wrote:
#
# ```sh
# twinsphere reproduce ha-mbsvm --out lib/twinsphere/studies/stored
# ```

# %%
import math

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Markdown, display
from scipy import stats

import twinsphere as ts
from twinsphere.plots.style import COLOURS, GREY, MARKERS, use_style
from twinsphere.studies import Row, Runner, check_slice, score_table, select, stored_rows
from twinsphere.studies import ha_mbsvm as study
from twinsphere.studies.claims import claims_of, leads, paired, table_of, values_of
from twinsphere.studies.claims.ha_mbsvm import SCALINGS, main_leads, resolutions, variants_leads
from twinsphere.studies.ha_mbsvm import BASELINES, DATASETS, EXACT, FLIES, FOUR_MEASURES, WHOLE_GRID

use_style()
scores, best, unscaled, sensitivity, ablation, solvers = (
    stored_rows("ha-mbsvm", part)
    for part in ("scores", "best", "unscaled", "sensitivity", "ablation", "solvers")
)
claims = claims_of("ha-mbsvm")

# %% [markdown]
# ## The protocol
#
# There are six small data sets and three *baselines*, the models with which HA-MBSVM is compared. They are
# the one-versus-one (OVO) SVM, the one-versus-rest (OVR) SVM, and MBSVM. All use the Gaussian (RBF) kernel.
# The paper gives no regularisation parameter for the hyperplanes ("planes" for short). We use `ridge=0.01`,
# where the library's default is 0.1.
#
# The paper gives each model a grid of hyperparameters. A *grid point* is one combination of their values.
# Each baseline has 225 grid points, but HA-MBSVM has 25,515, and a larger grid tends to give a higher best
# score. **For equal tuning effort, we give HA-MBSVM 225 of its grid points.** Their choice is ours. They
# include the kernel widths and thresholds that the paper found best.
#
# | Hyperparameter | Baselines | HA-MBSVM, the paper's grid | HA-MBSVM, our part of it |
# |:--|:--|:--|:--|
# | Kernel width $\sigma$ | 15, from $2^{-10}$ to $2^4$ | 9, from $2^{-3}$ to $2^7$ | 5, from 0.3 to 9.5 |
# | Penalty parameter $C$ | 15, from $2^{-2}$ to $2^{12}$ | $2^3$, $2^9$, $2^{15}$ | $2^3$ |
# | Threshold $\theta$ | | 5, from 0.2 to 1 | the same |
# | Margin $d$ | | 7, from 1 to 64 | 1, 8, 64 |
# | Spheres' $\sigma_s$ | | $2^{-2}$, $2^4$, $2^{10}$ | the same |
# | Spheres' $C_s$ | | $2^{-2}$, $2^4$, $2^{10}$ | $2^{-2}$ |
# | Generations | | 90, 150, 210 | 90 |
#
# An entry such as "15, from …" gives the number of values and their range. The paper prints the baselines'
# values of $C$ as $2^{-2}$, $2^{-3}$, $2^{-4}$, …, $2^{12}$. A falling sequence cannot end there, so we read
# it as rising by factors of 2.
#
# HA-MBSVM appears three times:
#
# - *HA flies* is the paper's method, on our part of the grid. It uses the fruit-fly optimiser of
#   [chapter 9](09_fruit_flies.ipynb), with the paper's one random sign for each fly.
# - *HA exact* solves the same dual problems exactly. It is a *control*: a model that differs from another in
#   one respect only, so that a comparison shows the effect of that difference.
# - *HA exact, whole grid* searches the paper's grid, except for the generations, which an exact solver does
#   not use. It shows what the larger grid adds, and decides no verdict.

# %%
points = {name: math.prod(map(len, s.grid.values())) for name, s in study.SEARCHES.items()}
for name, count in points.items():
    print(f"{name:21}{count:6,} grid points")
assert points[WHOLE_GRID] * len(study.GENERATIONS) == 25_515

# %% [markdown]
# The paper reports the best accuracy over each grid, by five-fold cross-validation.
# [Chapter 17](17_tuning.ipynb) showed that this estimate is too high, because the same examples choose the
# grid point and score it. That is *selection bias*. So we compute two estimates. The *best over the grid* is
# the paper's estimate, and decides the verdicts; the code calls it `optimistic`. The *nested* estimate tells
# us what to expect on new data.
#
# > **Algorithm 20.1. Two estimates of a tuned model's score**
# >
# > *Input:* a data set, a model and its grid. *Output:* five best scores over the grid, and two nested
# > scores.
# >
# > 1. For each of five *repeats*:
# >     1. Split the examples at random into five folds. All models get the same split.
# >     2. For each grid point and each fold, fit on the other four folds and predict this fold.
# >     3. Score each grid point on its predictions for all five folds. The highest score is the *best over
# >        the grid*.
# >     4. In the first two repeats only: for each fold, choose a grid point by three-fold cross-validation
# >        within the other four folds. Fit it on those four, and predict this fold. The score of these
# >        predictions is the *nested* score.
#
# To save time, the inner searches of the last step use [pruning](19_speed.ipynb#pruning), which drops poor
# grid points early. No other search does. Each example is a row of `X`. The features are standardised with
# the means and standard deviations of the training examples alone.
#
# The paper does not say whether it scaled its features, so we also compute its estimate on *unscaled* ones.
# There, HA-MBSVM uses the exact solver to save time. Unscaled features need a wider range of $\sigma$, so it
# has 225 other grid points: all nine widths, the five thresholds, and five values of $C$ from $2^{-3}$ to
# $2^9$, with $d = 1$, $\sigma_s = 2^4$ and $C_s = 2^{-2}$. The few examples of dermatology that have a
# missing value are left out of this experiment.
#
# Every search chooses its grid point by accuracy, but the paper reports three more measures. The *recall* of
# a class is the fraction of its examples that are classified correctly. Its *precision* is the fraction of
# the predictions of that class that are correct. Its *F1* score is the harmonic mean of the two: twice their
# product, divided by their sum. We report the mean of each over the classes.
#
# ## The rule for a verdict
#
# A score changes with the random split, so a higher mean may be due to chance. We therefore write each claim
# as "this quantity is at least that *bound*", and measure the quantity together with its uncertainty. Usually
# the quantity is a model's *lead*: its score minus a baseline's, in percentage points, or *points* for short.
# For "better", the bound is 0. The papers give no numbers for "similar" and "nearly the best". We read them
# as at most two points behind, so their bound is −2.
#
# ### Paired differences
#
# Some splits are easier than others for all models. So we score two models on the same split, and subtract.
# The result is a *paired difference*, from which the effect that the models share has cancelled. What counts
# as one pair decides what we can conclude:
#
# - **Where we have the paper's own data sets, a pair is a repeat.** The result then covers other random
#   splits of these same data. It does not cover new samples of data, which would vary more. This is the case
#   in this chapter.
# - **Where we chose the data sets, a pair is a data set.** The result then covers other, similar data sets.
#   Data sets that share their examples count as one pair.
#
# ### The confidence interval
#
# Let $\Delta_1, \dots, \Delta_N$ be the differences of $N$ pairs. Their mean and their variance are
#
# $$
# \bar\Delta = \frac1N \sum_i \Delta_i, \qquad s^2 = \frac{1}{N - 1} \sum_i (\Delta_i - \bar\Delta)^2.
# \tag{20.1}
# $$
#
# We want the true lead $\mu$, which is the mean over all possible pairs. Assume that the differences are
# independent and normally distributed. For scores, the second assumption is only approximate. Then
# $(\bar\Delta - \mu) / (s / \sqrt N)$ has *Student's t distribution* with $N - 1$ degrees of freedom. It
# resembles the standard normal distribution, but is wider, because $s$ is itself an estimate.
#
# Let $t_\alpha$ be the number that this ratio exceeds in absolute value with probability $\alpha$. With
# probability $1 - \alpha$, we then have $\lvert \bar\Delta - \mu \rvert \le t_\alpha s / \sqrt N$, or
#
# $$
# \bar\Delta - t_\alpha \frac{s}{\sqrt N} \;\le\; \mu \;\le\; \bar\Delta + t_\alpha \frac{s}{\sqrt N}.
# \tag{20.2}
# $$
#
# We take $\alpha = 0.05$, which gives the 95% *confidence interval*. In 95% of such experiments, the interval
# contains $\mu$.
#
# ### The three verdicts
#
# | The interval | Verdict |
# |:--|:--|
# | Lies wholly above the bound | The claim **holds** |
# | Lies wholly below the bound | It **does not hold** |
# | Contains the bound | The result is **inconclusive**: our experiment cannot tell |
#
# An inconclusive result is not evidence against a paper. Nor does a model fail a claim by doing better than
# the paper said.
#
# ### A case by hand
#
# In five repeats, a model leads by 2, 4, 3, 1 and 5 points. By eq. 20.1, $\bar\Delta = 3$ and
# $s^2 = (1 + 1 + 0 + 4 + 4)/4 = 2.5$. So $s / \sqrt 5 = 0.707$. With four degrees of freedom,
# $t_{0.05} = 2.776$, and eq. 20.2 gives $3 \pm 1.96$. The interval from 1.04 to 4.96 lies above zero, so the
# claim "this model is better" holds. The library's function `paired` agrees.

# %%
by_hand = [2, 4, 3, 1, 5]
assert round(stats.t.ppf(1 - 0.05 / 2, df=4), 3) == 2.776
assert np.allclose(paired(by_hand), [3, 1.04, 4.96], atol=0.005)
ts.show_source(paired)

# %% [markdown]
# The variable `reach` is the half-width of the interval in eq. 20.2. The code makes two changes to it.
#
# ### At least one test example
#
# On a small data set, all the differences can be equal. Then $s = 0$, and the interval has no width. A claim
# could fail because of a single flower of iris. So the half-width is never less than the effect of one test
# example, which the code calls `resolution`. For accuracy on the 150 flowers, that is $100/150 = 0.67$
# points.
#
# ### Many comparisons
#
# Most claims are about several data sets, baselines or measures, and so need $k$ intervals. If each misses
# its true value with probability 0.05, then among dozens of them some probably do. The probability that at
# least one misses is at most the sum of their probabilities. So we compute each interval with $\alpha / k$ in
# place of $\alpha$:
#
# $$
# \Pr(\text{some interval misses}) \le k \cdot \frac{\alpha}{k} = \alpha.
# \tag{20.3}
# $$
#
# This is the *Bonferroni correction*. We apply it within each claim, and not across the claims. In the code,
# $k$ is `mean.size`.
#
# Now suppose that every true lead $\mu_j$ lies in its interval, from $l_j$ to $u_j$. A minimum cannot fall
# when one of its entries rises, and neither can a maximum. So
#
# $$
# \begin{aligned}
# \min_j l_j &\le \min_j \mu_j \le \min_j u_j, \\
# \max_j l_j &\le \max_j \mu_j \le \max_j u_j.
# \end{aligned}
# \tag{20.4}
# $$
#
# - **The weakest case.** A claim about all of several cases is a claim about the smallest lead, so we use the
#   first line. It holds if every interval is above the bound, and one interval below the bound refutes it.
#   A claim that names no data set is about the mean over them.
# - **The most favourable reading.** Where a paper leaves something open, such as the scaling, we try each
#   reading and use the second line. One reading is enough for the claim to hold.
#
# The two ends of the result can come from different cases. Here is our case by hand again, as one of $k$
# comparisons.

# %%
for k in 1, 6, 30:
    estimate, low, high = paired([by_hand] * k).least()
    print(f"k = {k:2}: {estimate:.1f} ({low:.1f} to {high:.1f})")
assert low < 0

# %% [markdown]
# The model is ahead in every repeat, but as one of 30 comparisons its lead is inconclusive. Our first claim
# has that many. **With five repeats and dozens of comparisons the intervals are wide, so many verdicts are
# inconclusive.** The rule seldom gives a wrong verdict, but it often gives none. So we report the means as
# well.
#
# ## The main table
#
# The first table uses the paper's estimate, and the second the nested estimate. The number after ± is the
# standard deviation over the repeats.

# %%
optimistic, nested = (score_table(scores, estimate=e) for e in ("optimistic", "nested"))
display(optimistic, nested)

# %% [markdown]
# The function `mean_lead` gives a model's lead as a mean over the six data sets. That is one comparison, and
# it averages much of the noise, so its interval is narrow.


# %%
def mean_lead(rows: list[Row], model: str, other: str) -> dict[str, float]:
    """Print a model's mean lead in accuracy with its interval, and return its lead on each data set."""
    lead = leads(rows, "accuracy", DATASETS, model, [other])[:, 0]  # by data set and repeat
    estimate, low, high = paired(lead.mean(axis=0))
    print(f"{model} minus {other}: {estimate:+z.1f} ({low:+z.1f} to {high:+z.1f})")
    return dict(zip(DATASETS, lead.mean(axis=1)))


papers_estimate = select(scores, estimate="optimistic")
for other in (*BASELINES, EXACT):
    mean_lead(papers_estimate, FLIES, other)
mean_lead(papers_estimate, WHOLE_GRID, EXACT)

same_splits = score_table(papers_estimate, repeat=[0, 1])
bias = 100 * (same_splits.mean - nested.mean)
assert np.allclose([bias.mean(axis=0).min(), bias.mean(axis=0).max()], [1.6, 2.9], atol=0.05)
assert DATASETS[bias.mean(axis=1).argmax()] == "tae"
assert [round(100 * np.ptp(table.mean.mean(axis=0)), 1) for table in (optimistic, nested)] == [1.1, 0.6]

# %% [markdown]
# The models are close. By the paper's estimate, HA flies is 0.7 points above MBSVM on average, and that
# interval is above zero. It is 0.2 and 0.3 points below the two SVMs, and those intervals contain zero. It is
# also 0.6 points above HA exact, so solving the dual problem exactly gives no more accuracy.
#
# By the nested estimate, all six means lie within 0.6 points, and HA flies has the highest. Two repeats are
# too few to order them. The whole grid adds 0.7 points to the best score of HA exact, but nothing to its
# nested score.

# %% tags=["hide-input"]
# alt: For each of six data sets and six models, a line from the best accuracy over the grid to the
#   nested accuracy. The lines are often longer than the gaps between the models.
fig, axes = plt.subplots(3, 2, figsize=(6.4, 6.4), sharey=True)
for ax, name, high, low in zip(axes.flat, DATASETS, 100 * same_splits.mean, 100 * nested.mean):
    ax.hlines(nested.models, low, high, color=GREY, linewidth=1)
    ax.plot(low, nested.models, "s", color=COLOURS[0], label="nested")
    ax.plot(high, nested.models, "o", color=COLOURS[1], mfc="white", label="best over the grid")
    ax.set(title=name, ylim=(5.6, -0.6))
    ax.locator_params(axis="x", nbins=4, integer=True)
for ax in axes[-1]:
    ax.set_xlabel("accuracy (%)")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# **Figure 20.1.** The two estimates of each model's accuracy, in the two repeats that have both. The distance
# between a model's two estimates is often larger than the distance between two models. Each panel has its own
# scale.
#
# So the choice of estimate matters more than the choice of model. On average over the data sets, a model's
# best score is 1.6 to 2.9 points above its nested score. The baselines have this bias too. It is largest on
# tae, which is a poor data set for comparing models (exercise 1).
#
# The next table has the other measures, as means over the six data sets. The *g-mean* is the geometric mean
# of the classes' recalls. No model is the best by every measure.


# %% tags=["hide-input"]
# The table of the other measures
def show_table(header: list[str], rows: dict[str, list[str]], align: str = "--:") -> None:
    lines = [header, [":--"] + [align] * (len(header) - 1), *([name, *row] for name, row in rows.items())]
    display(Markdown("\n".join(f"| {' | '.join(line)} |" for line in lines)))


def both_estimates(model: str, measure: str) -> str:
    tables = (score_table(scores, measure, model=model, estimate=e) for e in ("optimistic", "nested"))
    return "&nbsp;/&nbsp;".join(f"{100 * table.mean.mean():.1f}" for table in tables)


show_table(
    ["Best / nested (%)", "Precision", "Recall", "F1", "G-mean"],
    {model: [both_estimates(model, m) for m in (*FOUR_MEASURES[1:], "g_mean")] for model in nested.models},
)

# %% [markdown]
# ## Four claims about the main table
#
# Each of these claims has two readings: HA flies on standardised features, as above, and HA exact on unscaled
# features. Here is the second.

# %%
display(score_table(unscaled))

# %% [markdown]
# HA-MBSVM has the highest mean here, because of wine. Its grid has larger kernel widths than the baselines',
# and unscaled wine needs them. But on wine, standardising gains far more than any choice of model.

# %%
for key in "nearly best", "best", "tae", "above MBSVM":
    display(claims[key])
    assert claims[key].verdict == ("does not hold" if key == "tae" else "inconclusive")

lead = main_leads(DATASETS, BASELINES, FOUR_MEASURES).estimate  # by scaling, measure, data set and baseline
iris, tae = DATASETS.index("iris"), DATASETS.index("tae")
assert lead[0, 0].min() == lead[0, 0, iris].min() and round(lead[0, 0].min(), 1) == -0.8
assert (lead[:, :, [iris, tae]].min(axis=3) < 0).all()
assert list(np.flatnonzero(lead[0, 0, :, 2] < 0)) == [iris]
on_tae = optimistic.mean[tae]
print(f"Relative gain in accuracy on standardised tae: {on_tae[3] / on_tae[:3].min() - 1:.1%}")

# %% [markdown]
# - **Nearly the best.** The means agree with the paper. On standardised features, HA flies is never more than
#   0.8 points behind the best baseline. That weakest case is iris. But the intervals are too wide to exclude
#   being two points behind.
# - **The best on iris and tae.** The means do not agree. On both data sets, by every measure and with either
#   scaling, some baseline is ahead. But the intervals contain zero.
# - **The gain on tae.** We read it as a relative gain: the difference between two scores, divided by the
#   lower one. That is easier to reach than the same gain in points. But the gain in accuracy is only 4%
#   on standardised features. By the weakest measure it is below 1% with either scaling, and even the upper
#   end of the interval is below 17.5%.
# - **Above MBSVM.** On standardised features HA flies is ahead on five data sets, and its mean lead is
#   positive, as we saw. The weakest case is iris, 0.3 points behind, which is less than one flower.
#
# Figure 20.2 shows the intervals behind this last verdict.

# %% tags=["hide-input"]
# alt: HA-MBSVM's lead over MBSVM on six data sets, with an interval for each scaling. All the intervals
#   contain zero, except that of unscaled wine, which is above it.
over_mbsvm = main_leads(DATASETS, ["MBSVM"], ["accuracy"]).apply(np.squeeze)
assert (over_mbsvm.high > 0).all() and np.argwhere(over_mbsvm.low > 0).tolist() == [[1, 1]]
fig, ax = plt.subplots(figsize=(6.4, 3.6))
for j, (scaling, (_, model)) in enumerate(SCALINGS.items()):
    estimate, low, high = (values[j] for values in over_mbsvm)
    places, reach = np.arange(6) + 0.3 * j - 0.15, [estimate - low, high - estimate]
    ax.errorbar(estimate, places, xerr=reach, fmt=MARKERS[j], markersize=4, label=f"{scaling}, {model}")
ax.axvline(0, color=GREY, linestyle="--", linewidth=1)
ax.set_yticks(range(6), DATASETS)
ax.set(xlabel="lead in accuracy over MBSVM (points)", ylim=(5.5, -0.5))
fig.legend(loc="outside upper center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# **Figure 20.2.** HA-MBSVM's lead over MBSVM, with twelve intervals that hold together. The claim would hold
# if all six of one scaling lay to the right of the dashed line. It would be refuted if each scaling had one
# wholly to the left.
#
# ## The best hyperparameters
#
# The next two experiments start from each model's best grid point. We take the one with the highest accuracy
# in any repeat. If several are tied, we take the first.

# %% tags=["hide-input"]
# The table of the best grid points
SYMBOLS = {"sigma": "σ", "C": "C", "threshold": "θ", "margin": "d", "sphere_sigma": "σₛ"}


def in_words(row: Row) -> str:
    return ", ".join(f"{SYMBOLS[name]}&nbsp;{round(value, 2):g}" for name, value in row["params"].items())


shown = ["MBSVM", FLIES]
cells = {name: [in_words(row) for row in select(best, dataset=name, model=shown)] for name in DATASETS}
show_table(["Data set", *shown], cells, align=":--")

# %%
for model in FLIES, WHOLE_GRID:
    chosen = [
        {str(row["params"]) for row in select(papers_estimate, dataset=d, model=model)} for d in DATASETS
    ]
    print(f"Different best points of {model}:", *map(len, chosen))

# %% [markdown]
# These values are not reliable. In five repeats, HA flies has three to five different best points on each
# data set. On the whole grid, every repeat has another one. Many grid points are tied or nearly tied, and the
# random split decides among them. The paper itself names the time needed to tune so many hyperparameters as
# an open problem. Our nested scores suggest that a small part of its grid is enough.
#
# ## The threshold and the kernel width
#
# Next, the paper starts from the best grid point and varies one hyperparameter at a time. We do that for both
# readings, with ten repeats on new splits, where the paper has five. The curves are biased in favour of the
# best grid point, because it was chosen on these same examples.


# %%
def curves(scaling: str, parameter: str) -> np.ndarray:
    """Mean accuracies in percent, with a row for each data set and a column for each value."""
    rows = select(sensitivity, features=scaling, parameter=parameter)
    return 100 * score_table([row | {"model": row["value"]} for row in rows]).mean


by_threshold, by_width = (np.array([curves(s, p) for s in SCALINGS]) for p in ("threshold", "sigma"))
gain = by_threshold[..., :-1].max(axis=2) - by_threshold[..., -1]
print("             gain of θ < 1        best σ")
print("           standard unscaled standard unscaled")
for name, gains, widths in zip(DATASETS, gain.T, np.take(study.WIDTHS, by_width.argmax(axis=2)).T):
    print("{:11}{:+8.1f}{:+9.1f}{:9.2f}{:9.2f}".format(name, *gains, *widths))
assert np.ptp(by_threshold[..., :-1], axis=2).max() < 1.3 and np.ptp(by_width, axis=2).min() > 24
assert (by_width.mean(axis=1).argmax(axis=1) == study.WIDTHS.index(4)).all()

# %% tags=["hide-input"]
# alt: Accuracy against the threshold and against the kernel width, for six data sets and two scalings.
#   Below 1 the threshold's curves are nearly flat. Those of the width rise and fall by tens of points.
fig, axes = plt.subplots(2, 2, figsize=(6.4, 6.2), sharex="col", sharey="col")
panels = [(study.THRESHOLDS, by_threshold, (0.4, 0.6)), (np.log2(study.WIDTHS), by_width, (0.75, 2))]
for i, (scaling, (_, model)) in enumerate(SCALINGS.items()):
    for ax, (values, curve, claimed) in zip(axes[i], panels):
        ax.axvspan(*claimed, color="#EEEEEE")
        for j, name in enumerate(DATASETS):
            ax.plot(values, curve[i, j], color=COLOURS[j], marker=MARKERS[j], markersize=4, label=name)
        ax.set_title(f"{scaling}, {model}", fontsize=10)
    axes[i, 0].set_ylabel("accuracy (%)")
axes[1, 0].set(xlabel="threshold θ", xticks=study.THRESHOLDS)
axes[1, 1].set(xlabel="log₂ of the kernel width σ")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# **Figure 20.3.** Accuracy against the threshold (left) and the kernel width (right). The grey bands are the
# ranges that the paper found best. Thresholds below 1 differ by about a point at most, while the kernel width
# changes the accuracy by 24 points or more. The two columns have different scales.

# %%
for key in "threshold", "blocks", "width":
    display(claims[key])
    assert claims[key].verdict == ("holds" if key == "width" else "inconclusive")

# %% [markdown]
# - **The best threshold.** Several thresholds often give the same blocks, and so the same score. On
#   standardised features, 0.4 or 0.6 is the best or tied for the best on five data sets, and 0.2 points
#   behind on wine. So these are good values, but a tie cannot show that they are better than the others.
# - **Blocks against a single block.** For HA flies the means agree with the paper. A threshold below 1 gains
#   five to six points on zoo and dermatology, and about one point on iris and on lymph, the weakest case. For
#   HA exact on unscaled features, a single block is slightly better on all four. We did not separate the
#   effect of the solver from that of the scaling.
# - **The best kernel width.** This claim, like the first, names no data set, so the mean over all six
#   decides, and it holds. With either scaling, $\sigma = 4$ has the highest mean. It would not hold as a
#   claim about every data set. On standardised tae, $\sigma = 0.7$ is more than ten points better
#   (exercise 1), and unscaled wine and dermatology need much larger widths.
#
# ## The ablation study
#
# An *ablation study* adds or removes one part of a model at a time, to measure what each part contributes.
# HA-MBSVM adds three parts to MBSVM: the blocks, the fruit-fly optimiser, and the rule that the nearest plane
# gives the label. The paper's variants I to III have one part each, and IV has all three. V also searches the
# margin $d$.
#
# As in the paper, a repeat reports its best score over all the settings that it tries. We call each setting a
# *try*. More tries give a higher best score, even if the settings are equally good (exercise 2). The paper
# compares I to IV with MBSVM's 225 tries, and V with the single try of IV. **We depart from it, and judge
# each variant against a control with as many tries.**
#
# | Variant | What it is | It searches | Tries | Its control |
# |:--|:--|:--|--:|:--|
# | I | MBSVM's best grid point, with blocks | $\sigma_s$, $C_s$, $\theta < 1$ | 36 | MBSVM near that point |
# | II | That point, with the fruit flies | Generations | 3 | MBSVM at three values of $C$ |
# | III | MBSVM with the nearest-plane rule | $\sigma$, $C$ | 225 | MBSVM on the same grid |
# | IV | HA flies' best point, with $d = 1$ | Nothing | 1 | MBSVM at its best point |
# | V | The same | $d$ from 2 to 64 | 6 | IV with six random seeds |
#
# We use ten repeats on new splits, where the paper has five. The paper solves MBSVM by successive
# over-relaxation (SOR, [chapter 2](02_duality.ipynb)). We use the exact solver, which reaches the same
# optimum sooner. Here are the variants' accuracies, and then their leads over the controls.

# %%
display(score_table(ablation, model=["MBSVM", *study.CONTROLS]))
over_control = {variant: mean_lead(ablation, variant, control) for variant, control in study.CONTROLS.items()}

# %% tags=["hide-input"]
# The table of leads over the controls
show_table(
    ["Lead in accuracy (points)", *over_control],
    {name: [f"{lead[name]:+z.1f}" for lead in over_control.values()] for name in DATASETS},
)

# %%
for variant in study.CONTROLS:
    display(claims[variant])
    assert claims[variant].verdict == ("does not hold" if variant == "IV" else "inconclusive")

for variant, other in ("IV", "MBSVM"), ("V", "IV"), ("IV, 6 tries", "IV"):
    mean_lead(ablation, variant, other)
assert (variants_leads("II", DATASETS, FOUR_MEASURES).mean(axis=-1) < 0).all()
fourth = variants_leads("IV", DATASETS, FOUR_MEASURES).mean(axis=-1)  # by data set and measure
assert np.allclose(fourth[DATASETS.index("iris")], -1.8, atol=0.05)
assert round(fourth[DATASETS.index("lymph"), FOUR_MEASURES.index("precision")]) == 21
assert fourth.min() == fourth[DATASETS.index("tae"), FOUR_MEASURES.index("precision")]

# %% [markdown]
# - **I, the blocks.** The mean agrees with the paper: the blocks alone lose 1.3 points, mostly on lymph. But
#   on zoo, the weakest case, and on tae they are slightly ahead.
# - **II, the fruit flies.** The means are against the paper. II is behind on every data set by every measure,
#   and by 0.6 points of accuracy on average. The largest loss of accuracy is on iris, and even there the
#   intervals contain zero.
# - **III, the nearest plane.** On average it changes nothing. It loses a little on zoo and dermatology, as
#   the paper says. But it does not gain on tae, and it loses 0.6 points on iris, the weakest case.
# - **IV, all three parts.** Iris refutes the claim: there IV is 1.8 points behind by every measure. The
#   lowest estimate, for precision on tae, is less certain. On average IV is 0.6 points of accuracy behind its
#   control, and 1.7 behind MBSVM with 225 tries. It does have one large gain, 21 points of precision on
#   lymph. Note that IV must use $d = 1$, although its grid point may have been the best with another $d$.
# - **V, the margin.** V is 0.9 points more accurate than IV, which agrees with the paper. But six random
#   seeds gain 0.7 points too. So taking the best of six tries explains most of the gain. Against that
#   control, V is ahead on iris, wine and lymph, and behind on zoo and tae.
#
# The very low ends of these intervals come from lymph. Its smallest class has two examples, so one of them
# changes the mean recall of the four classes by 12.5 points.
#
# ## Does the fruit-fly optimiser find better solutions?
#
# The paper uses the fruit-fly optimiser because, it says, this solves the dual problem better than SOR does.
# We can test that without test examples. The relative duality gap of [chapter 2](02_duality.ipynb) is zero at
# the optimum, and positive elsewhere. In each of five repeats, we fit MBSVM to four fifths of each data set,
# with $C = 1$ and the default kernel width. For each solver we take the largest gap among the model's planes.
# We stop SOR at a gap of 0.01, and the fruit flies after 150 generations.

# %%
gaps = values_of(solvers, "gap", DATASETS, ["sor", "assrfoa"])
for j, name in enumerate(["SOR", "Fruit flies"]):
    print(f"{name}: gaps from {gaps[:, j].min():.3f} to {gaps[:, j].max():.3f}")
display(claims["solver"])
assert claims["solver"].verdict == "does not hold" and gaps[:, 0].max() <= 0.01 and gaps[:, 1].min() > 1

# %% [markdown]
# The quantity is the logarithm, to base 10, of SOR's gap divided by that of the fruit flies. So −2.3 means
# that their gap is about 200 times larger. A smaller tolerance for SOR would increase this factor. A gap
# above 1 means a negative dual value, which is worse than setting all the multipliers to zero.
# [Chapter 10](10_ha_mbsvm.ipynb#why-the-flies-planes-work) explains why these planes still classify well.
#
# ## The verdicts

# %%
verdicts = [claim.verdict for claim in claims.values()]
assert [verdicts.count(kind) for kind in ("holds", "does not hold", "inconclusive")] == [1, 3, 9]
Markdown(table_of(claims.values()))

# %% [markdown]
# We do not know the paper's folds, its scaling or its regularisation parameter, and its fruit flies searched
# a much larger grid than ours. Any of these could change a result in which the scores are close. The paper's
# numbers may be correct for its own setting.
#
# On these six data sets, HA-MBSVM is about as accurate as a tuned SVM. If you use it, tune the kernel width
# first. Chapter 10 shows that the blocks can help much more with the linear kernel.
#
# ## Are the files up to date?
#
# A stored result becomes wrong if the code that made it changes. So we compute a small part of each file
# again, with the same code and seeds. `check_slice` raises an error if that part disagrees with the file. It
# allows a small difference, since rounding on another processor may change one or two predictions. A search
# with the fruit flies is too slow for this check, so we only fit that model at single grid points.

# %%
run, once = Runner(), study.PAPERS_PROTOCOL | {"repeats": 1}
check_slice(run.scores({EXACT: study.SEARCHES[EXACT]}, "iris", **once), scores)
check_slice(run.scores({EXACT: study.UNSCALED_SEARCHES[EXACT]}, "iris", standardize=False, **once), unscaled)

for row in select(best, dataset="wine"):
    model = {row["model"]: study.best_model(best, "wine", row["model"])}
    fresh = run.scores(model, "wine", tune=False, random_state=row["repeat"])
    check_slice(fresh, best, keys=["dataset", "model"])

once = study.NEW_FOLDS | {"repeats": 1}
variants = study.variants(best, "tae")
check_slice(run.scores({name: variants[name] for name in ("IV", "MBSVM, 3 tries")}, "tae", **once), ablation)
moved = {FLIES: study.best_model(best, "iris", FLIES, threshold=0.8)}
stored = select(sensitivity, features="standardised", parameter="threshold", value=0.8)
check_slice(run.scores(moved, "iris", tune=False, **once), stored)
check_slice(study.gaps_of("iris", 0), solvers, keys=["dataset", "model", "repeat"], measure="gap")
print("The recomputed results agree with the files.")

# %% [markdown]
# ## Try it
#
# A verdict depends on the estimate, on the measure and on the number of comparisons. This cell gives the lead
# of one model over another on each data set, with its interval.

# %%
first, second = "HA flies", "MBSVM"  # or "OVO SVM", "OVR SVM", "HA exact"
measure = "accuracy"  # or "precision", "recall", "f1", "g_mean"
estimate = "optimistic"  # the best over the grid; or "nested"
names = ["iris", "wine", "zoo", "tae", "lymph", "dermatology"]

differences = leads(scores, measure, names, first, [second], estimate=estimate)
for name, *interval in zip(names, *map(np.ravel, paired(differences, resolutions(names, [measure])))):
    print("{:12}{:+z5.1f} ({:+z.1f} to {:+z.1f})".format(name, *interval))

# %% [markdown]
# Change one setting at a time, and run the cell again.
#
# 1. Set `names = ["wine"]`. The lead on wine stays the same, but its interval is narrower, since there is
#    only one comparison. Choosing a data set after seeing the results would therefore be misleading.
# 2. Set `estimate = "nested"`. With only two repeats, the intervals become far too wide to be useful.
# 3. Set `second = "OVO SVM"`. Now HA flies is behind on four of the six data sets.

# ## Summary
#
# - A claim holds if the confidence interval of its quantity is above the bound, and does not hold if it is
#   below. Otherwise the result is inconclusive, which is not evidence against the claim.
# - Of the paper's 13 claims, one holds, three do not, and nine are inconclusive.
# - With equal tuning effort and the paper's estimate, HA-MBSVM is 0.7 points more accurate than MBSVM on
#   average, and about equal to the SVMs.
# - The best score over a grid is 1.6 to 2.9 points above the nested score. That is more than the differences
#   between the models' means.
# - The kernel width changes the accuracy by tens of points. Most of the gain from searching the margin $d$ is
#   matched by a control with as many tries.
# - The fruit-fly optimiser ends much farther from the optimum of the dual problem than SOR does.
#
# The key equation is the confidence interval of a mean of $N$ paired differences (eq. 20.2). For $k$
# comparisons, $\alpha / k$ replaces $\alpha$ (eq. 20.3):
#
# $$
# \bar\Delta - t_{\alpha/k} \frac{s}{\sqrt N} \;\le\; \mu \;\le\; \bar\Delta + t_{\alpha/k} \frac{s}{\sqrt N}.
# $$
#
# A claim about all the cases is judged by the weakest (eq. 20.4):
#
# $$
# \min_j l_j \le \min_j \mu_j \le \min_j u_j.
# $$
#
# ## Quick questions
#
# **Question 1.** Which step of Algorithm 20.1 causes the selection bias?
#
# <details>
# <summary>Answer</summary>
#
# The step that takes the highest score over the grid. The same predictions choose the grid point and give its
# score.
#
# </details>

# %% [markdown]
# **Question 2.** A paper says that its model is better on two data sets. The intervals of the leads are 1 to
# 3, and −1 to 2. What is the verdict? And if they were two readings of one claim?
#
# <details>
# <summary>Answer</summary>
#
# By eq. 20.4, the smaller lead lies between −1 and 2, so the verdict is inconclusive. For two readings we
# take the larger lead. It lies between 1 and 3, so the claim holds.
#
# </details>

# %% [markdown]
# **Question 3.** With 1,000 repeats on iris, would our interval give the lead on newly collected flowers?
#
# <details>
# <summary>Answer</summary>
#
# No. Every repeat uses the same 150 flowers. More repeats reduce only the uncertainty that comes from the
# random split.
#
# </details>

# %% [markdown]
# **Question 4.** Why do we need no test examples to compare two solvers of the same dual problem?
#
# <details>
# <summary>Answer</summary>
#
# The duality gap measures how far a solution is from the optimum, and it is computed from the training
# examples alone.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** On tae, the baselines' best kernel widths are so small that the kernel is nearly zero
# between any two different examples. How can such a model be better than guessing? Count the examples that
# have an exact copy.
#
# <details>
# <summary>Solution</summary>
#
# More than half of the examples have a copy. A split often puts one of the two in the training set and the
# other in the test set. A very narrow kernel recognises the copy, and guesses for the other examples. So much
# of the accuracy on tae comes from memorising, not from generalisation. That makes it a poor data set for
# comparing classifiers.
#
# </details>

# %% tags=["solution"]
# Solution 1
_, copies = np.unique(ts.load_dataset("tae").X, axis=0, return_counts=True)
print(f"{copies[copies > 1].sum()} of {copies.sum()} examples have a copy")
assert copies[copies > 1].sum() > copies.sum() / 2

# %% [markdown]
# **Exercise 2.** Suppose that the margin only changed the random errors of the fruit-fly optimiser, and that
# scores were never tied. How often would V beat IV in a single repeat?
#
# <details>
# <summary>Solution</summary>
#
# There are seven tries in all, and each is equally likely to be the best. Six of them belong to V, so V wins
# with probability 6/7. If one side of a comparison has more tries, it needs a control with the same number.
#
# </details>

# %% tags=["solution"]
# Solution 2
tries = np.random.default_rng(0).normal(size=(20_000, 7))
assert abs(np.mean(tries[:, 1:].max(axis=1) > tries[:, 0]) - 6 / 7) < 0.01

# %% [markdown]
# **Exercise 3.** Imagine a paper that scores its own model by the best over the grid, and takes its
# baselines' scores from a nested study. On how many of our six data sets could each of the six models claim
# to beat all the others?
#
# <details>
# <summary>Solution</summary>
#
# Every one of them could claim most of the data sets. Scores are comparable only if they come from the same
# protocol.
#
# </details>

# %% tags=["solution"]
# Solution 3
for j, name in enumerate(nested.models):
    others = np.delete(nested.mean, j, axis=1).max(axis=1)
    claimed = np.count_nonzero(optimistic.mean[:, j] > others + 1e-5)
    print(f"{name:21}{claimed} of 6")
    assert claimed > 3

# %% [markdown]
# **Exercise 4.** In the case by hand, the mean lead is 3 and $s^2 = 2.5$. Suppose that these values stay the
# same. How many repeats would confirm the lead as one of 30 comparisons? And a lead of 1 point?
#
# <details>
# <summary>Solution</summary>
#
# We need $t_{0.05/30} \, s / \sqrt N$ to be less than the lead. Both $t$ and $1/\sqrt N$ fall as $N$ grows,
# so try each $N$ in turn. A lead of 3 points needs 8 repeats, and a lead of 1 point needs 31. Most leads in
# this chapter are smaller than that.
#
# </details>

# %% tags=["solution"]
# Solution 4
N = np.arange(2, 100)
half_width = stats.t.ppf(1 - 0.05 / (2 * 30), N - 1) * np.sqrt(2.5 / N)
assert [N[half_width < lead][0] for lead in (3, 1)] == [8, 31]

# %% [markdown]
# ## References
#
# - [Mo and others (2023)](references.md#mo-2023) is the source of the protocol, the grids and the claims.
# - [Cawley and Talbot (2010)](references.md#cawley-2010) explain why the best score of a search is too high.
# - [Demšar (2006)](references.md#demsar-2006) describes the comparison of classifiers over several data sets.
