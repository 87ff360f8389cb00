"""Talk about packages by the names that people install them under."""

import re
from collections.abc import Iterable

from ..errors import Failure

PLOTTING = (
    *("altair", "bokeh", "colorcet", "datashader", "folium", "geoviews", "great-tables", "holoviews"),
    *("hvplot", "matplotlib", "panel", "panel-material-ui", "plotly", "plotnine", "pydeck", "seaborn"),
)
DATA = (
    *("dask", "duckdb", "geopandas", "networkx", "numpy", "openpyxl", "pandas", "pillow", "polars"),
    *("pyarrow", "scikit-learn", "scipy", "statsmodels", "sympy", "xarray"),
)
_DISTRIBUTIONS = {
    "Bio": "biopython",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "pymupdf",
    "mpl_toolkits": "matplotlib",
    "osgeo": "gdal",
    "pptx": "python-pptx",
    "pylab": "matplotlib",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "umap": "umap-learn",
    "yaml": "pyyaml",
}


def normalize(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def distribution(module: str) -> str:
    return _DISTRIBUTIONS.get(module, module.replace("_", "-"))


def select(installed: dict[str, str], filter: str) -> dict[str, str]:
    """The plotting and data libraries, or with a filter every package whose name contains it."""
    part = normalize(distribution(filter.strip()))
    return {
        name: version
        for name, version in sorted((normalize(name), version) for name, version in installed.items())
        if (part in name or part in ("all", "*") if part else name in PLOTTING + DATA)
    }


def missing(modules: Iterable[str], installed: Iterable[str]) -> Failure:
    needed = ", ".join(
        f"`{module}`" + (f" (from {distribution(module)})" if distribution(module) != module else "")
        for module in modules
    )
    instead = ", ".join(select(dict.fromkeys(installed, ""), ""))
    message = f"Not installed: {needed}. Only the user can install packages. Installed instead: {instead}."
    return Failure("packages", message)
