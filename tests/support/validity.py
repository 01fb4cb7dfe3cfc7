"""The fifteen indices straight from their definitions: slow, and sharing no code with the product."""

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score


def plain_indices(points, labels):
    """Return the indices by name, for a labeling with at least two clusters and fewer than n."""
    codes = np.unique(labels, return_inverse=True)[1]
    n, k = len(points), codes.max() + 1
    distances, apart = pdist(points), pdist(codes[:, None]) > 0
    within, between, ascending = distances[~apart], np.sort(distances[apart]), np.sort(distances)
    discordant = np.searchsorted(between, within, side="left").sum()
    concordant = (len(between) - np.searchsorted(between, within, side="right")).sum()
    lowest, highest = ascending[: len(within)], ascending[-len(within) :]

    clusters = [points[codes == code] for code in range(k)]
    centres, middle = np.array([cluster.mean(axis=0) for cluster in clusters]), points.mean(axis=0)
    radii = [np.linalg.norm(cluster - centre, axis=1) for cluster, centre in zip(clusters, centres, strict=True)]
    w, b = sum((radius**2).sum() for radius in radii), ((centres[codes] - middle) ** 2).sum()
    gaps, mean_radii = pdist(centres), np.array([radius.mean() for radius in radii])
    overlaps = (mean_radii[:, None] + mean_radii) / (squareform(gaps) + np.diag(np.full(k, np.inf)))
    scatters = [np.linalg.norm(cluster.var(axis=0)) for cluster in clusters]
    return {
        "dunn": between[0] / within.max(),
        "ball_hall": np.mean([(radius**2).mean() for radius in radii]),
        "c_index": (np.sort(within) - lowest).sum() / (highest - lowest).sum(),
        "calinski_harabasz": (b / (k - 1)) / (w / (n - k)),
        "davies_bouldin": overlaps.max(axis=1).mean(),
        "gamma": (concordant - discordant) / (concordant + discordant),
        "g_plus": 2 * discordant / (len(distances) * (len(distances) - 1)),
        "log_ss_ratio": np.log(b / w),
        "mcclain_rao": within.mean() / between.mean(),
        "pbm": (np.linalg.norm(points - middle, axis=1).sum() * gaps.max() / (k * sum(map(np.sum, radii)))) ** 2,
        "point_biserial": np.corrcoef(distances, apart)[0, 1],
        "sd_scat": np.mean(scatters) / np.linalg.norm(points.var(axis=0)),
        "sd_dis": gaps.max() / gaps.min() * (1 / squareform(gaps).sum(axis=1)).sum(),
        "silhouette": silhouette_score(squareform(distances), codes, metric="precomputed"),
        "trace_w": w,
    }
