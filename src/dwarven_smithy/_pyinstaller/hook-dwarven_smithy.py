"""Tells PyInstaller what it cannot see: the data files, and all that is imported by name."""

from importlib.util import find_spec

from PyInstaller.utils.hooks import collect_data_files, collect_entry_point, collect_submodules

# By the package of an extra, what is imported from it. The adapters' are too large to add unasked.
_EXTRAS = {
    "openpyxl": ["openpyxl"],
    "rich": ["rich.console", "rich.text"],
    "matplotlib": ["matplotlib.figure", "matplotlib.style", "matplotlib.backends.backend_svg"],
}

datas, plugins = collect_entry_point("dwarven_smithy")
packages = sorted({"dwarven_smithy", *(module.partition(".")[0] for module in plugins)})
hiddenimports = [*plugins, *collect_submodules("dwarven_smithy", lambda n: "_pyinstaller" not in n)]
for package in packages:
    datas += collect_data_files(package)
for package, modules in _EXTRAS.items():
    if find_spec(package):
        hiddenimports += modules
# A translator's template is read from the source.
module_collection_mode = dict.fromkeys(packages, "pyz+py")
