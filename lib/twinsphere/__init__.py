"""Twin-plane and hypersphere support vector machines.

Figures are in `twinsphere.plots`, which is imported on first use because Matplotlib is slow to load.
"""

from importlib import import_module
from typing import Any

from twinsphere.checking import check_model
from twinsphere.data import Dataset, dataset_names, load_dataset, read_table
from twinsphere.errors import ConvergenceWarning, DegenerateWarning, InfeasibleError, NotFittedError
from twinsphere.evaluation.calibration import Calibrated
from twinsphere.evaluation.comparison import compare
from twinsphere.evaluation.curves import average_precision, precision_recall_curve, roc_auc, roc_curve
from twinsphere.evaluation.folds import stratified_folds
from twinsphere.evaluation.metrics import (
    accuracy,
    balanced_accuracy,
    confusion_matrix,
    f1,
    g_mean,
    mae,
    mcc,
    precision,
    r2,
    recall,
    rmse,
)
from twinsphere.evaluation.noise import Noise, compare_noise
from twinsphere.evaluation.positive_class import minority_f1, sensitivity, specificity
from twinsphere.evaluation.scaling import Standardizer
from twinsphere.evaluation.search import GridSearch
from twinsphere.evaluation.statistics import friedman_from_ranks, friedman_test, wilcoxon_test
from twinsphere.explorer import explore
from twinsphere.models.base.parameters import parameter
from twinsphere.models.margin.base import MarginClassifier
from twinsphere.models.margin.cvm import CVM
from twinsphere.models.margin.fuzzy_svc import FuzzySVC
from twinsphere.models.margin.ksvcr import KSVCR
from twinsphere.models.margin.lssvm import LSSVM
from twinsphere.models.margin.lsvm import LSVM
from twinsphere.models.margin.mpmmfc import MPMMFC
from twinsphere.models.margin.nu_svc import NuSVC
from twinsphere.models.margin.svc import SVC
from twinsphere.models.planes.base import TwinClassifier
from twinsphere.models.planes.fltpmsvm import FLTPMSVM
from twinsphere.models.planes.gepsvm import GEPSVM
from twinsphere.models.planes.hambsvm import HAMBSVM
from twinsphere.models.planes.iftsvm import IFTSVM
from twinsphere.models.planes.itsvm import ITSVM
from twinsphere.models.planes.lstpmsvm import LSTPMSVM
from twinsphere.models.planes.lstsvm import LSTSVM
from twinsphere.models.planes.mbsvm import MBSVM
from twinsphere.models.planes.npsvm import NPSVM
from twinsphere.models.planes.pintwsvm import PinTWSVM
from twinsphere.models.planes.relstsvm import RELSTSVM
from twinsphere.models.planes.rflstpmsvm import RFLSTPMSVM
from twinsphere.models.planes.tpintsvm import TPinTSVM
from twinsphere.models.planes.tpmsvm import TPMSVM
from twinsphere.models.planes.twinksvc import TwinKSVC
from twinsphere.models.planes.twsvm import TWSVM
from twinsphere.models.planes.ulstpmsvm import ULSTPMSVM
from twinsphere.models.regression.base import Regressor
from twinsphere.models.regression.svr import SVR
from twinsphere.models.regression.tsvr import TSVR
from twinsphere.models.schemes.pairs import DAG, OneVsOne, OneVsRest
from twinsphere.models.schemes.tree_svm import TreeSVM
from twinsphere.models.spheres.hsmcsvm import HSMCSVM
from twinsphere.models.spheres.lshsmcsvm import LSHSMCSVM
from twinsphere.models.spheres.msmsvm import MSMSVM
from twinsphere.models.spheres.one_class_svm import OneClassSVM
from twinsphere.models.spheres.sslm import SSLM
from twinsphere.models.spheres.svdd import SVDD
from twinsphere.solvers.swarm import assrfoa, foa
from twinsphere.source import show_source
from twinsphere.storage import load, save

__version__ = "0.2.0"

__all__ = [
    "CVM",
    "DAG",
    "FLTPMSVM",
    "GEPSVM",
    "HAMBSVM",
    "HSMCSVM",
    "IFTSVM",
    "ITSVM",
    "KSVCR",
    "LSHSMCSVM",
    "LSSVM",
    "LSTPMSVM",
    "LSTSVM",
    "LSVM",
    "MBSVM",
    "MPMMFC",
    "MSMSVM",
    "NPSVM",
    "RELSTSVM",
    "RFLSTPMSVM",
    "SSLM",
    "SVC",
    "SVDD",
    "SVR",
    "TPMSVM",
    "TSVR",
    "TWSVM",
    "ULSTPMSVM",
    "Calibrated",
    "ConvergenceWarning",
    "Dataset",
    "DegenerateWarning",
    "FuzzySVC",
    "GridSearch",
    "InfeasibleError",
    "MarginClassifier",
    "Noise",
    "NotFittedError",
    "NuSVC",
    "OneClassSVM",
    "OneVsOne",
    "OneVsRest",
    "PinTWSVM",
    "Regressor",
    "Standardizer",
    "TPinTSVM",
    "TreeSVM",
    "TwinClassifier",
    "TwinKSVC",
    "accuracy",
    "assrfoa",
    "average_precision",
    "balanced_accuracy",
    "check_model",
    "compare",
    "compare_noise",
    "confusion_matrix",
    "dataset_names",
    "explore",
    "f1",
    "foa",
    "friedman_from_ranks",
    "friedman_test",
    "g_mean",
    "load",
    "load_dataset",
    "mae",
    "mcc",
    "minority_f1",
    "parameter",
    "precision",
    "precision_recall_curve",
    "r2",
    "read_table",
    "recall",
    "rmse",
    "roc_auc",
    "roc_curve",
    "save",
    "sensitivity",
    "show_source",
    "specificity",
    "stratified_folds",
    "wilcoxon_test",
]


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module("twinsphere.plots")
    raise AttributeError(f"module 'twinsphere' has no attribute {name!r}")
