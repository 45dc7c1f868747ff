"""Prints scipy-values.json: what SciPy gives for the statistics that abbench computes."""

import json
import sys

import numpy as np
import scipy
from scipy import stats


def rank_interval(values, alpha):
    """Inverts SciPy's exact test: the shifts that it does not reject."""
    count = len(values)
    walsh = sorted((values[i] + values[j]) / 2 for i in range(count) for j in range(i, count))
    edges = [walsh[0] - 1] + walsh + [walsh[-1] + 1]
    kept = [
        i for i in range(len(edges) - 1)
        if stats.wilcoxon(values - (edges[i] + edges[i + 1]) / 2, method="exact").pvalue > alpha
    ]
    if kept[0] == 0:
        return None
    return [float(np.median(walsh)), edges[kept[0]], edges[kept[-1] + 1]]


def sample_case(values, alpha):
    return {
        "values": list(values),
        "alpha": alpha,
        "t_p": stats.ttest_1samp(values, 0).pvalue,
        "t_interval": stats.t.interval(1 - alpha, len(values) - 1, values.mean(),
                                       stats.sem(values)),
        "wilcoxon_p": stats.wilcoxon(values, method="exact").pvalue,
        "rank_interval": rank_interval(values, alpha),
    }


def tied_case(values):
    """Enumerates every choice of signs, since SciPy's exact table assumes no ties."""
    result = stats.permutation_test(
        (values[values != 0],), lambda x: stats.rankdata(abs(x))[x > 0].sum(),
        permutation_type="samples", n_resamples=np.inf)
    return {"values": list(values), "wilcoxon_p": result.pvalue}


def main():
    random = np.random.default_rng(1)
    sizes = [(2, 0.05), (7, 0.01), (8, 0.01), (10, 0.00125), (12, 0.00125), (12, 0.0004),
             (16, 0.00125), (24, 0.05), (32, 1e-5), (48, 0.00125)]
    cases = {
        "scipy": scipy.__version__,
        "samples": [sample_case(random.normal(0.4, 1, n).round(9), alpha) for n, alpha in sizes],
        "tied": [tied_case(random.integers(-3, 6, n).astype(float)) for n in (6, 10, 14)],
        "student": [[t, df, 2 * stats.t.sf(t, df)]
                    for df in (1, 2, 6, 30, 127, 1999) for t in (0.01, 1.7, 4, 25)],
    }
    json.dump(cases, sys.stdout)
    print()


main()
