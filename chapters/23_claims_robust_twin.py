# %% [markdown]
# # 23. Claims: the robust twin
#
# The robust twin, RFLSTPMSVM, weights each training example by how typical it is of its class.
# [Yang and others (2024)](references.md#yang-2024) report that it is more accurate than four earlier twin
# SVMs on most of 17 data sets, and that it is robust to noise. Here we repeat their experiments, and give
# each claim a verdict.
#
# ## What you will learn
#
# - Why a count of wins says little when the differences are small.
# - How a high accuracy can hide a failure on the minority class.
# - How to test a claim of robustness, with label noise and feature noise.
# - Which hyperparameters of the robust twin need tuning.
#
# You need: chapters [15](15_least_squares_twins.ipynb), [16](16_robust_twin.ipynb) and
# [18](18_friedman_nemenyi.ipynb), and
# [the rule for a verdict](20_claims_ha_mbsvm.ipynb#the-rule-for-a-verdict) of chapter 20.
#
# The study's code is in [`robust_twin.py`](../lib/twinsphere/studies/robust_twin.py). It takes too long to
# run in a notebook, so this chapter reads the files that one command wrote:
#
# ```sh
# twinsphere reproduce robust-twin --out lib/twinsphere/studies/stored
# ```

# %%
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Markdown, display

import twinsphere as ts
from twinsphere import plots
from twinsphere.arrays import Matrix, Vector
from twinsphere.evaluation.noise import Noise
from twinsphere.evaluation.score_table import ScoreTable
from twinsphere.studies import Runner, check_slice, score_rows, score_table, select, stored_rows
from twinsphere.studies import robust_twin as study
from twinsphere.studies.claims import claims_of, leads, table_of
from twinsphere.studies.claims.robust_twin import clean_rows, over_sources

plots.use_style()

clean = clean_rows()
noisy, surfaces, peaks = (stored_rows("robust-twin", part) for part in ("noise", "sensitivity", "peak"))
claims = claims_of("robust-twin")

FIVE, MODELS = study.PAPERS_MODELS, list(study.models("rbf"))
KERNELS = {"linear": "Linear", "rbf": "Gaussian"}

# %% [markdown]
# ## The protocol
#
# As in the paper, half of the examples (the rows of `X`) are for training, and the other half for testing.
# Five-fold cross-validation on the training half chooses the most accurate grid point, so the test score has
# no selection bias ([chapter 17](17_tuning.ipynb)). The hyperparameters $C$ and $\nu$ take the powers of ten
# from $10^{-5}$ to $10^5$. The width $\sigma$ of the Gaussian (RBF) kernel takes the powers of two from
# $2^{-5}$ to $2^5$. If grid points are tied, we prefer values near the middle of these ranges.
#
# The paper has four baselines. We add two *controls*, models that show what the new idea contributes. No
# verdict depends on them. For equal tuning effort, every model has 121 grid points at each kernel width.
#
# | Name | What it is | Its 121 grid points |
# |---|---|---|
# | RFLSTPMSVM | The paper's model | Eleven $C$ and eleven $\nu$ |
# | LSTPMSVM, ULSTPMSVM | Baselines | Eleven $C$ and eleven $\nu$ |
# | TWSVM, LSTSVM | Baselines | Eleven $C$, and eleven regularisation parameters in the same range |
# | unweighted | A control: RFLSTPMSVM with every weight set to 1 | $C$ in finer steps; $\nu$ has no effect |
# | SVC | A control: the ordinary SVM | $C$ in finer steps |
#
# Our experiment differs from the paper's in these ways:
#
# - **TWSVM and LSTSVM tune their regularisation parameter** (`ridge`), as they have no $\nu$. The paper may
#   not have tuned it, so our baselines may be stronger than its own. We return to this below.
# - We did not have the paper's tables, and its text names only eleven of the 17 data sets. For the other six
#   we chose haberman, ecoli4, glass2, vehicle1, yeast1 and yeast-2_vs_4.
# - We repeat the random split five times, standardise the features, and use the same penalty parameters for
#   both hyperplanes ("planes" for short). The robust twin has five neighbours, and ULSTPMSVM its default
#   $\varepsilon$.
# - To save time, each search is [pruned](19_speed.ipynb#pruning): after each fold, only the best third of the
#   grid points go on.
# - With the Gaussian kernel, the twin models use at most 200 training examples as landmarks
#   ([chapter 19](19_speed.ipynb)). This does not affect the eight smallest data sets. The SVC always uses the
#   full kernel matrix.
# - The experiment with noise has only the 13 smaller data sets, and one split.
# - The paper also reports training times. We did not have them, and measure no times here.
#
# **The verdicts** follow [the rule of chapter 20](20_claims_ha_mbsvm.ipynb#the-rule-for-a-verdict). A model's
# *lead* is its score minus a baseline's, in percentage points, or *points* for short. We chose some of the
# data sets, so each data set gives one paired difference. A 95% confidence interval then describes how the
# result could change with other, similar data sets. For a claim about one data set, the pairs are the five
# splits.
#
# But the data sets are not all independent. The five ecoli sets are made from the same examples, and so are
# the three yeast sets and the two glass sets. **Data sets that share their examples count as one pair.** So
# a mean is over 17 data sets, and its interval rests on ten pairs, or on eight in the experiment with noise.
#
# ## Which model is best without noise?
#
# Here are the test accuracies of the paper's five models, first with the linear kernel.

# %%
tables = {kernel: score_table(clean, kernel=kernel, model=FIVE) for kernel in KERNELS}
display(tables["linear"])

# %% [markdown]
# The second table is for the Gaussian kernel.

# %%
display(tables["rbf"])

# %% [markdown]
# The paper finds its model best on 12 of the 17 data sets with the linear kernel, and on 13 with the Gaussian
# kernel. It describes one split, so we count the wins in each of our splits, and take the mean. **A tie
# counts as a win**, which favours the paper. The column "alone" leaves out the ties.

# %%
for kernel, title in KERNELS.items():
    scores = tables[kernel].by_repeat  # by data set, model and split
    is_best = scores == scores.max(axis=1, keepdims=True)
    is_alone = is_best & (is_best.sum(axis=1, keepdims=True) == 1)
    print(f"{title:<11} best or tied  alone")
    for name, wins, alone in zip(FIVE, is_best.sum(axis=0), is_alone.sum(axis=0)):
        print(f"{name:<11}{wins.mean():13.1f}{alone.mean():7.1f}")

for kernel in KERNELS:
    display(claims[f"wins, {kernel}"])
    assert claims[f"wins, {kernel}"].verdict == "does not hold"

# %% [markdown]
# Neither claim holds. With the linear kernel RFLSTPMSVM has the fewest wins, 5.4, and TWSVM the most, 9.4.
# With the Gaussian kernel it has 7.2, and LSTSVM 7.6. Most of its wins are ties. On a small test set, one
# example is worth up to a point, so equal accuracies are common, and one example can decide a win.
#
# The paper also gives its model's lead in mean accuracy over each baseline, with the Gaussian kernel.

# %%
for name in FIVE[:4]:
    display(claims[name])
assert [claims[name].verdict for name in FIVE[:4]] == ["does not hold"] * 3 + ["inconclusive"]
assert all(claims[name].interval.low < 0 < claims[name].interval.high for name in FIVE[:4])

# %% [markdown]
# All four leads are less than a point, and all four intervals contain zero. Three lie wholly below the
# paper's number. The lead over ULSTPMSVM, 0.7 points, is close to the paper's 0.87. That verdict is
# inconclusive, which is not evidence against the paper.
#
# The largest disagreements are for TWSVM and LSTSVM, the two baselines whose regularisation parameter we
# tune. It is often fixed near zero, only to make a matrix invertible. The next cell shows what that
# can cost. It compares the default value with $10^{-6}$ on the eight smallest data sets, with the Gaussian
# kernel and no tuning.


# %%
def means(table: ScoreTable) -> Vector:
    """Each model's mean over the data sets, in per cent."""
    return 100 * table.mean.mean(axis=0)


small = {"datasets": study.SETS[:8], "cv": study.halves, "repeats": 2, "n_jobs": 1, "progress": False}
for twin in (ts.TWSVM, ts.LSTSVM):
    pair = {"default": twin(**study.PLANES), "near zero": twin(ridge=1e-6, **study.PLANES)}
    default, near_zero = means(ts.compare(pair, tune=False, class_weight=None, **small).table())
    print(f"{twin.__name__:<7}{default:.1f} falls to {near_zero:.1f}: {near_zero - default:+.1f}")
    assert default > near_zero

# %% [markdown]
# A value near zero costs both models accuracy: TWSVM 1.7 points, and LSTSVM 2.9. So weakly regularised
# baselines could explain a part of the paper's leads. We cannot confirm that: we do not know the paper's
# value, and tuning the kernel width can remove most of the loss (exercise 1).
#
# One claim is about a baseline. The paper says that LSTPMSVM is the best of the five on pima, with 75.58%.

# %%
display(claims["pima"])
assert claims["pima"].verdict == "inconclusive"
for table in tables.values():
    assert max(FIVE, key=lambda name: table["pima", name]) == "LSTPMSVM"

# %% [markdown]
# Our means agree with the paper: LSTPMSVM is first on pima with both kernels. But its lead over the second
# model, LSTSVM, is only 0.3 points, and five splits cannot confirm so small a difference.
#
# ## What accuracy hides
#
# Most of these data sets have very imbalanced classes. The **g-mean** is the square root of the product of
# the two classes' recalls. It is zero for a model that never predicts the minority class. The next cell
# prints its mean over the 17 data sets beside that of the accuracy, for the five models and the controls. The
# table after it gives the g-mean on each data set, with the Gaussian kernel.

# %%
for kernel, title in KERNELS.items():
    print(f"{title:<11} accuracy  g-mean")
    columns = [means(score_table(clean, measure, kernel=kernel)) for measure in ("accuracy", "g_mean")]
    for name, accuracy, g_mean in zip(MODELS, *columns):
        print(f"{name:<11}{accuracy:9.1f}{g_mean:8.1f}")

majority = {}
for name in study.SETS:
    y = ts.load_dataset(name).y
    majority[name] = 100 * np.unique(y, return_counts=True)[1].max() / len(y)
print(f"Always the majority class: {np.mean(list(majority.values())):.1f}")

display(score_table(clean, "g_mean", kernel="rbf", model=FIVE))

# %% [markdown]
# These results show three things.
#
# - **The ordinary SVM is as accurate as the robust twin**, with either kernel. So is the robust twin without
#   its weights. For each kernel, all seven means are within one point.
# - **A high accuracy can be useless.** On abalone19 all five models have an accuracy of 99.2% with the
#   Gaussian kernel, and a g-mean of zero. None classifies any example of the minority class correctly.
# - **With the linear kernel, RFLSTPMSVM has the best mean g-mean.** It scores 72.0, against 60.0 without its
#   weights and 68.7 for the best baseline. With the Gaussian kernel, all five are within one point. The paper
#   makes no claim about the g-mean, and the models were not tuned for it.
#
# ## Are the differences significant?
#
# With the Gaussian kernel, the paper's Friedman test rejects the hypothesis that the five models are equally
# accurate. RFLSTPMSVM has the mean rank 1.44, and the paper's Nemenyi test finds it significantly better than
# TWSVM, LSTSVM and LSTPMSVM. For that, its lead in mean rank must reach the critical difference, 1.48.
# [Chapter 18](18_friedman_nemenyi.ipynb) explains both tests, and an error in the paper's ranks. We rank the
# mean accuracies of the five splits. Like the paper's, these two tests treat the 17 data sets as independent.

# %%
tests = {kernel: ts.friedman_test(tables[kernel].mean, methods=FIVE) for kernel in KERNELS}
print("Mean rank   Linear  Gaussian")
for name, linear, gaussian in zip(FIVE, tests["linear"].mean_ranks, tests["rbf"].mean_ranks):
    print(f"{name:<11}{linear:7.2f}{gaussian:10.2f}")
print(f"p-value    {tests['linear'].p_value:7.3f}{tests['rbf'].p_value:10.3f}")

display(claims["ranks"])
assert claims["ranks"].verdict == "does not hold"
assert tests["linear"].significant and not tests["rbf"].significant
assert not any(test.differences for test in tests.values())

# %% tags=["hide-input"]
# alt: The five models on an axis of mean rank. LSTSVM and RFLSTPMSVM are the best two, and one bar joins
#   all five.
plots.critical_difference(tests["rbf"])
plt.show()

# %% [markdown]
# **Figure 23.1.** The mean ranks of the five models with the Gaussian kernel. One bar joins all five, so no
# two differ significantly. CD is Nemenyi's critical difference.
#
# The claim does not hold. Its weakest case is LSTSVM, which has the same mean rank as RFLSTPMSVM in
# Figure 23.1. The leads over TWSVM and LSTPMSVM are about half a rank. Friedman's test finds no significant
# difference with this kernel. That does not prove that the five are equal: with 17 data sets the test can
# detect only a large difference.
#
# With the linear kernel Friedman's test does find a difference, but not in the paper's direction. TWSVM ranks
# first, and RFLSTPMSVM is tied for last. Nemenyi's test separates no pair.
#
# ## Is it robust to noise?
#
# The paper adds 5, 10, 15 and 20% of noise, and does not say of what kind. We try two kinds, on the training
# half only. **Label noise** gives that fraction of the examples the other label. **Feature noise** replaces
# that fraction of the entries of `X` by random values, each drawn uniformly from the range of its feature.
#
# This feature noise is harsher than the library's `Noise("feature", level)`, which adds Gaussian noise with
# that fraction of each feature's standard deviation. Here is the root mean square change of an entry of pima
# at 20%, in standard deviations of its feature.

# %%
pima, rng = ts.load_dataset("pima"), np.random.default_rng(0)
for name, (X, _) in {
    "replaced entries": study.feature_noise(pima.X, pima.y, rng, 0.2),
    "Gaussian noise": Noise("feature", 0.2)(pima.X, pima.y, rng),
}.items():
    change = (X - pima.X) / pima.X.std(axis=0)
    print(f"{name:<17}{np.sqrt(np.mean(change**2)):.1f}")

# %% [markdown]
# Each model is tuned again on the noisy examples, and tested on examples without noise. We read "robust" as
# more accurate than all four baselines, on average over the four amounts of noise. Two kernels and two kinds
# of noise make four settings, and the one that is best for the paper counts. The cell prints each setting's
# mean scores, and RFLSTPMSVM's lead in accuracy over the best baseline.


# %%
def curves(kernel: str, noise: str, measure: str) -> Matrix:
    """The mean score of each model (columns), without noise and with each amount (rows)."""
    start = score_table(clean, measure, kernel=kernel, dataset=study.NOISE_SETS, repeat=0)
    rest = [score_table(noisy, measure, kernel=kernel, noise=noise, level=level) for level in study.LEVELS]
    return np.array([means(table) for table in (start, *rest)])


settings = [(kernel, noise) for kernel in KERNELS for noise in study.NOISES]
header = [f"{KERNELS[kernel]}, {noise} noise" for kernel, noise in settings]
under_noise = {}
for measure, title in {"accuracy": "Accuracy (%)", "g_mean": "G-mean (%)"}.items():
    under_noise[measure] = np.array([curves(*setting, measure)[1:].mean(axis=0) for setting in settings]).T
    lines = [[title, *header], [":--"] + ["--:"] * 4]
    lines += [[name, *(f"{score:.1f}" for score in row)] for name, row in zip(MODELS, under_noise[measure])]
    if measure == "accuracy":
        lead = under_noise[measure][4] - under_noise[measure][:4].max(axis=0)
        lines.append(["Lead over the best baseline", *(f"{points:+z.1f}" for points in lead)])
    display(Markdown("\n".join(f"| {' | '.join(line)} |" for line in lines)))

display(claims["noise"])
assert claims["noise"].verdict == "inconclusive"
assert (under_noise["accuracy"][5:] > under_noise["accuracy"][4]).all()
assert list(under_noise["g_mean"].argmax(axis=0) == 4) == [True, True, False, True]

# %% tags=["hide-input"]
# alt: Accuracy and g-mean against the amount of noise, for two kernels and two kinds of noise. RFLSTPMSVM is
#   among the others in accuracy. In g-mean it is at or near the top, except for the Gaussian kernel with
#   label noise.
fig, axes = plt.subplots(4, 2, figsize=(6.4, 9.0), sharex=True, sharey="col")
for pair, (kernel, noise) in zip(axes, settings):
    for ax, measure in zip(pair, under_noise):
        for name, curve, marker in zip(MODELS, curves(kernel, noise, measure).T, plots.MARKERS):
            width = 2.6 if name == "RFLSTPMSVM" else 1.0
            ax.plot([0, 5, 10, 15, 20], curve, marker=marker, linewidth=width, label=name)
        ax.set(title=f"{KERNELS[kernel]}, {noise} noise", ylabel=measure.replace("_", "-") + " (%)")
for ax in axes[-1]:
    ax.set_xlabel("noise (%)")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4)
plt.show()

# %% [markdown]
# **Figure 23.2.** Accuracy (left) and g-mean (right) against the amount of noise, as means over 13 data sets
# on one split. The thick line is RFLSTPMSVM. It does not lead in accuracy, but it often leads in g-mean.
#
# The verdict is inconclusive. The best setting for the paper is the Gaussian kernel with feature noise, where
# RFLSTPMSVM is tied with TWSVM and slightly ahead of the other three baselines. In the other settings it is
# 0.6 to 2.0 points behind the best baseline. Both controls are more accurate than it in all four. So we see
# no gain in accuracy, as in chapter 16. But one split and eight pairs give a wide interval, and we cannot
# exclude a lead of two points.
#
# The g-mean, on the right of Figure 23.2, gives a different result. With more noise, the accuracy of most
# models falls a little, and their g-mean often falls a lot. RFLSTPMSVM has the best mean g-mean of all seven
# models in three of the four settings. The exception is the Gaussian kernel with label noise. So its weights
# do seem to have an effect: they cost about a point of accuracy, and help the minority class. The gain is
# largest with the linear kernel, where it exists without noise too.
#
# We chose this measure after seeing the results, and we did not try baselines with class weights. So it is a
# hypothesis for a new experiment, not a conclusion. [Chapter 28](28_scores_and_probabilities.ipynb) shows how
# class weights or a threshold raise the recall of a minority class for any model.
#
# ## Which hyperparameters matter?
#
# The paper draws the accuracy as a function of $C$ and $\sigma$. We draw it for two data sets, and also as a
# function of $C$ and $\nu$. The third hyperparameter stays at its default. Each square in the figure is a
# mean over the five test halves.

# %% tags=["hide-input"]
# alt: Accuracy on glass4 and pima. Narrow kernels and the smallest values of C do badly. Over C and
#   nu the cells form horizontal stripes.
fig, axes = plt.subplots(2, 2, figsize=(6.4, 5.6), sharey=True)
grids, powers = {}, np.arange(-5, 6)
for pair, name in zip(axes, study.SURFACE_SETS):
    shown = [100 * row["accuracy"] for row in select(surfaces, dataset=name)]
    for ax, across, label in zip(pair, ("sigma", "nu"), ("log₂ σ", "log₁₀ ν")):
        rows = select(surfaces, dataset=name, across=across)
        grid = grids[name, across] = np.reshape([100 * row["accuracy"] for row in rows], (11, 11)).T
        cells = ax.pcolormesh(powers, powers, grid, vmin=majority[name] - 5, vmax=max(shown))
        ax.set(title=name, xlabel=label, xticks=powers[1::2], yticks=powers[1::2])
    pair[0].set_ylabel("log₁₀ C")
    fig.colorbar(cells, ax=pair, label="accuracy (%)", extend="min")
plt.show()

# %% [markdown]
# **Figure 23.3.** The accuracy of RFLSTPMSVM over $C$ and $\sigma$ (left), and over $C$ and $\nu$ (right).
# The horizontal stripes on the right show that $\nu$ has almost no effect.

# %%
for name in study.SURFACE_SETS:
    over_sigma, over_nu = grids[name, "sigma"], grids[name, "nu"]
    i, j = np.unravel_index(over_sigma.argmax(), over_sigma.shape)
    lines = over_sigma[i], over_sigma[:, j], over_nu[over_nu.max(axis=1).argmax()]
    print(f"{name}: {over_sigma.max():.1f} at C = {10.0 ** powers[i]:g}, σ = {2.0 ** powers[j]:g}")
    print("  range over σ {:.1f}, C {:.1f}, ν {:.1f}".format(*map(np.ptp, lines)))
print(f"glass4 at C = 10⁴, σ = 4: {grids['glass4', 'sigma'][9, 7]:.1f}")
glass4 = ts.load_dataset("glass4")
[(_, test)] = study.halves(glass4, 0)
_, counts = np.unique(glass4.y[test], return_counts=True)
print(f"glass4, always the majority class: {100 * counts.max() / counts.sum():.1f}")

# %% [markdown]
# With a small kernel width the accuracy is that of always predicting the majority class, and a small $C$ can
# make it far worse than that. Each printed range is the highest accuracy minus the lowest, when one
# hyperparameter varies and the other stays at its best value. The range over $\nu$ is less than half a point,
# as chapter 16 predicts. So search over $C$ and $\sigma$, and leave $\nu$ at its default.
#
# The paper's accuracy on glass4 reaches 96.2963%, at $C = 10^4$ and $\sigma = 4$. That is the highest point
# of a surface, so we take the highest test accuracy over $C$ and $\sigma$ on each split. Unlike the scores in
# our tables, this one has a selection bias.

# %%
print("Highest on each split:", ", ".join(f"{100 * row['accuracy']:.1f}" for row in peaks))
print(f"Tuned on the training half: {100 * tables['rbf']['glass4', 'RFLSTPMSVM']:.1f}")
display(claims["glass4"])
assert claims["glass4"].verdict == "inconclusive"

# %% [markdown]
# Our result agrees with the paper's number: four of the five splits exceed it, and the mean is 97.4%. The
# verdict is inconclusive only because the interval contains that number. At the paper's own grid point we get
# 93.6%, but the best point depends on the split. With tuning on the training half we get 95.7%, and always
# predicting the majority class already gives 94.4% on these test halves.
#
# ## Are the files up to date?
#
# We compute a small part of each file again, with the same code and seeds. `check_slice` raises an error if
# that part disagrees with the file.

# %%
runner, keys = Runner(), ["kernel", "dataset", "model", "repeat"]
fresh = study.clean_scores(runner, "linear", ["votes"], repeats=1)
robust = {"RFLSTPMSVM": study.models("rbf")["RFLSTPMSVM"]}
fresh += score_rows(runner.compare(robust, ["glass4"], cv=study.halves, prune=True), kernel="rbf")
check_slice(fresh, clean, keys=keys, tolerance=0.02)

for noise in study.NOISES:
    more = study.noisy_scores(runner, "linear", noise, 0.2, ["votes"], repeats=1)
    check_slice(more, noisy, keys=[*keys, "noise", "level"])
    fresh += more

surface, highest = study.surface("glass4", "nu"), study.peaks(runner)
check_slice(surface, surfaces, keys=["dataset", "across", "value", "C"], tolerance=0.005)
check_slice(highest, peaks)
print(f"{len(fresh + surface + highest)} scores agree")

# %% [markdown]
# ## The verdicts

# %%
Markdown(table_of(claims.values()))

# %% [markdown]
# These verdicts depend on our data sets, our kinds of noise and our tuning of the baselines. The paper's
# numbers may be correct for its own setting.
#
# ## Try it
#
# How stable is the order of the models? This cell ranks the five models and the two controls by their mean
# test score over the 17 data sets, without noise.

# %%
kernel = "rbf"  # or "linear"
measure = "accuracy"  # or "g_mean"
repeats = [0, 1, 2, 3, 4]  # which of the five splits to use

table = score_table(clean, measure, kernel=kernel, repeat=repeats)
for score, name in sorted(zip(means(table), table.models), reverse=True):
    print(f"{name:<11}{score:6.1f}")

# %% [markdown]
# 1. Set `repeats = [0]`, and then `[2]`. RFLSTPMSVM is ahead of all four baselines on the first of these
#    splits. On the second it is behind TWSVM, LSTSVM and both controls.
# 2. Use all five splits again, with `kernel = "linear"` and `measure = "g_mean"`. The scores are now far
#    apart. RFLSTPMSVM is first, and the same model without weights is last.
# 3. Keep these settings, and set `repeats = [2]`. RFLSTPMSVM falls to third place. So even its lead in g-mean
#    depends on the split.

# %% [markdown]
# ## Summary
#
# - Six of the paper's ten claims do not hold here, and four are inconclusive. In three of those four, our
#   estimate is close to the paper's or agrees with it.
# - With equal tuning effort, RFLSTPMSVM is about as accurate as the earlier twins and the ordinary SVM. We
#   found no evidence that it is more accurate, with or without noise.
# - With the linear kernel or with feature noise, it has the best mean g-mean. So it may recognise a minority
#   class better. A new experiment would have to confirm that.
# - On imbalanced classes, compare every accuracy with that of always predicting the majority class.
# - Tune $C$ and $\sigma$. The value of $\nu$ has almost no effect.
#
# ## Quick questions
#
# **Question 1.** A model has an accuracy of 99% and a g-mean of 0. What does it do?
#
# <details>
# <summary>Answer</summary>
#
# It classifies no example of the minority class correctly. Its accuracy is high because that class is at most
# 1% of the data.
#
# </details>

# %% [markdown]
# **Question 2.** Why do we add noise only to the training half?
#
# <details>
# <summary>Answer</summary>
#
# We want to know whether a model can learn the true classes from noisy data. Wrong test labels would count
# correct predictions as errors.
#
# </details>

# %% [markdown]
# **Question 3.** Which control shows the effect of the robust twin's weights?
#
# <details>
# <summary>Answer</summary>
#
# "Unweighted", which is the same model with every weight set to 1.
#
# </details>

# %% [markdown]
# **Question 4.** Why do the five ecoli data sets count as one pair?
#
# <details>
# <summary>Answer</summary>
#
# They share their examples, so a model that suits one probably suits them all. Five pairs would count the
# same evidence several times, and could make the interval too narrow.
#
# </details>

# %% [markdown]
# ## Exercises

# %% [markdown]
# **Exercise 1.** Without tuning, a regularisation parameter near zero made LSTSVM less accurate. Repeat
# that comparison with the kernel width $\sigma$ tuned. Does the loss remain?
#
# <details>
# <summary>Solution</summary>
#
# Very little of it: 0.3 points. A wider kernel gives smoother functions, so it also limits overfitting. The
# paper did tune the width, so a value near zero may not be enough to explain its leads.
#
# </details>

# %% tags=["solution"]
# Solution 1
searches = {
    name: ts.GridSearch(model, {"sigma": study.WIDTHS})
    for name, model in {
        "default": ts.LSTSVM(**study.PLANES),
        "near zero": ts.LSTSVM(ridge=1e-6, **study.PLANES),
    }.items()
}
default, near_zero = means(ts.compare(searches, class_weight=None, **small).table())
print(f"LSTSVM {default:.1f} falls to {near_zero:.1f}: {near_zero - default:+.1f}")
assert abs(default - near_zero) < 1

# %% [markdown]
# **Exercise 2.** With the linear kernel and no noise, find RFLSTPMSVM's lead in g-mean over each of the other
# six models, with intervals that hold together. Which leads are clearly above zero?
#
# <details>
# <summary>Solution</summary>
#
# All six estimates are positive, but only the interval for "unweighted" lies above zero. So the weights raise
# this model's g-mean, and its lead over the baselines is uncertain. We chose this measure and kernel after
# seeing the tables, so even that one difference needs new data to confirm it.
#
# </details>

# %% tags=["solution"]
# Solution 2
others = [name for name in MODELS if name != "RFLSTPMSVM"]
by_split = leads(clean, "g_mean", study.SETS, "RFLSTPMSVM", others, kernel="linear")
interval = over_sources(by_split.mean(axis=2).T)
for name, estimate, low, high in zip(others, *interval):
    print(f"{name:<11}{estimate:+6.1f} ({low:+.1f} to {high:+.1f})")
assert (interval.estimate > 0).all() and list(np.array(others)[interval.low > 0]) == ["unweighted"]

# %% [markdown]
# **Exercise 3.** The minority class is 5% of a data set. We change 20% of all the labels to the other class.
# What fraction of the examples that now have the minority label really belong to that class?
#
# <details>
# <summary>Solution</summary>
#
# Take 100 examples. Of the 5 in the minority class, 4 keep their label. Of the other 95, 19 receive it. So
# only 4 of 23, or 17%, are labelled correctly. The minority class then consists mostly of mislabelled
# examples. Its mean, from which the memberships are measured, lies among the majority class.
#
# </details>

# %% [markdown]
# ## References
#
# - [Yang and others (2024)](references.md#yang-2024) is the source of the protocol and the claims.
# - [Demšar (2006)](references.md#demsar-2006) describes the tests.
# - [Cawley and Talbot (2010)](references.md#cawley-2010) explain why the best score over a grid is
#   optimistic.
