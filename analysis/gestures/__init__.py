"""From cursor logs to gestures and their features (Arapakis, Lalmas & Valkanas 2014, sections 4.1 and 4.2)."""

from analysis.gestures.extraction import extract, extract_gestures
from analysis.gestures.features import FEATURES
from analysis.gestures.positions import gesture_paths, page_positions

__all__ = ["FEATURES", "extract", "extract_gestures", "gesture_paths", "page_positions"]
