"""Plain, slow versions of what the clustering package computes, and data with known clusters."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from analysis.clustering.space import Space


def blobs(k, n, features=4, seed=0):
    """Return points in k well-separated clusters, and their true labels."""
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % k
    return rng.normal(0, 10, (k, features))[truth] + rng.normal(0, 0.5, (n, features)), truth


def labelings(fit, points, ks, *variant):
    """Return, by k, an algorithm's labels for all the points, or its reason for giving none."""
    space = Space(points)
    fits = zip(ks, fit(space, ks, 0, *variant), strict=True)
    return {k: labels if isinstance(labels, str) else labels[space.inverse] for k, (_, labels) in fits}


def same_partition(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def centroid_partitions(points, metric):
    """Return the labels for every k, merging the clusters with the nearest means."""
    labels, found = np.arange(len(points)), {}
    while len(names := np.unique(labels)) > 1:
        found[len(names)] = labels
        means = [points[labels == name].mean(axis=0) for name in names]
        distances = cdist(means, means, metric) + np.diag(np.full(len(names), np.inf))
        a, b = np.unravel_index(distances.argmin(), distances.shape)
        labels = np.where(labels == names[b], names[a], labels)
    return found


class Concept:
    """A node of the plain Cobweb: the rows that it holds, and its children."""

    def __init__(self, rows, children=()):
        self.rows, self.children = list(rows), list(children)


class PlainCobweb:
    """Cobweb by the definition of category utility, with every SD taken afresh from the rows."""

    tie = 1e-12

    def __init__(self, points, acuity, cutoff):
        self.points, self.acuity, self.cutoff = points, acuity, cutoff
        self.known = {}
        self.root = Concept([0])
        for row in range(1, len(points)):
            self.add(self.root, row)

    def sharpness(self, rows):
        if (key := tuple(rows)) not in self.known:
            x, n = self.points[rows], len(rows)
            variances = np.abs((x * x).sum(axis=0) - x.sum(axis=0) ** 2 / n) / max(n - 1, 1)
            self.known[key] = (1 / (2 * math.sqrt(math.pi)) / np.maximum(np.sqrt(variances), self.acuity)).tolist()
        return self.known[key]

    def utility(self, parent, groups):
        whole, total = self.sharpness(parent), 0.0
        for group in groups:
            gain = 0.0
            for part, every in zip(self.sharpness(group), whole, strict=True):
                gain += part - every
            total += len(group) / len(parent) * gain
        return total / len(groups)

    def options(self, parent, children, row, may_merge=True):
        """Return the utility of each way to place the row, and the best host. Trying a merge moves its pair last."""
        hosts = [self.utility(parent, [c.rows + [row] * (c is host) for c in children]) for host in children]
        best = second = 0
        for i, score in enumerate(hosts):
            if score > hosts[best] + self.tie:
                best, second = i, best
            elif score > hosts[second] + self.tie:
                second = i
        a, b = children[best], children[second]
        scores = {"new": self.utility(parent, [*(c.rows for c in children), [row]]), "host": hosts[best]}
        if may_merge and a is not b:
            others = [c for c in children if c not in (a, b)]
            scores["merge"] = self.utility(parent, [*(c.rows for c in others), [*a.rows, *b.rows, row]])
            children[:] = [*others, a, b]
        return scores, a

    def choose(self, scores):
        chosen = "new"
        for name, score in scores.items():
            chosen = name if score > scores[chosen] + self.tie else chosen
        return chosen

    def add(self, node, row):
        parent = [*node.rows, row]
        if not node.children:
            if self.utility(parent, [node.rows, [row]]) >= self.cutoff:
                node.children = [Concept(node.rows), Concept([row])]
            node.rows = parent
            return
        scores, host = self.options(parent, node.children, row)
        if host.children:
            promoted = [c for c in node.children if c is not host] + host.children
            scores["split"] = max(self.options(parent, promoted, row)[0].values())
        action = self.choose(scores)
        if scores[action] < self.cutoff:
            node.children = []
        elif action == "split":
            node.children = promoted
            self.add(node, row)
        elif action == "new":
            node.children.append(Concept([row]))
        else:
            if action == "merge":
                *others, a, b = node.children
                host = Concept(a.rows + b.rows, [a, b])
                node.children = [*others, host]
            self.add(host, row)
        node.rows = parent

    def label(self, row):
        node = self.root
        while node.children:
            scores, host = self.options(node.rows, node.children, row, may_merge=False)
            if self.choose(scores) == "new":
                break
            node = host
        return id(node)

    def labels(self):
        return [self.label(row) for row in range(len(self.points))]
