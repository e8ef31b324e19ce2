"""Sphinx settings, and the directives that generate parts of the manual from the package."""

import argparse
import importlib
import inspect
import re

import attrs
from docutils import nodes
from sphinx.util.docutils import SphinxDirective
from sphinx.util.inspect import stringify_signature

import dwarven_smithy as ds
from dwarven_smithy._engine.extend import hooks
from dwarven_smithy._records.cards import recipe_text
from dwarven_smithy.plugin import Seen

project = "Dwarven Smithy"
release = ds.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
exclude_patterns = ["_build"]
default_role = "py:obj"
myst_heading_anchors = 3

autodoc_member_order = "bysource"
python_maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"
add_module_names = False

html_theme = "furo"
html_title = f"Dwarven Smithy {release}"
html_static_path = ["_static"]
html_show_copyright = False


class BundledCards(SphinxDirective):
    """A table of the resources, or of the guild cards of one set."""

    required_arguments = 1

    def run(self):
        (part,), cards = self.arguments, ds.Rules().cards
        if part == "resources":
            rows = [("Card", "Id", "Kind", "Copies", "Value", "Price")]
            rows += [
                (card.name, f"`{card.id}`", card.kind, card.copies, card.value, card.price)
                for card in cards.values()
                if not card.recipe
            ]
        else:
            rows = [("Card", "Kind", "Copies", "Recipe", "Value", "Ability")]
            rows += [
                (
                    card.name,
                    ", ".join(filter(None, (card.kind, card.type))),
                    card.copies,
                    recipe_text(card.recipe),
                    card.value or "",
                    f"{card.text} (`{card.ability}`)" if card.ability else "",
                )
                for card in cards.values()
                if card.recipe and card.set == part
            ]
        rows.insert(1, ("---",) * len(rows[0]))
        return self.parse_text_to_nodes("\n".join(f"|{'|'.join(map(str, row))}|" for row in rows))


class CommandHelp(SphinxDirective):
    """The ``--help`` of a subcommand."""

    required_arguments = 1

    def run(self):
        parser = argparse.ArgumentParser(
            f"dwarven-smithy {self.arguments[0]}",
            add_help=False,
            formatter_class=lambda prog: argparse.HelpFormatter(prog, width=88),
        )
        importlib.import_module(f"dwarven_smithy._cli.{self.arguments[0]}").add_arguments(parser)
        return [nodes.literal_block(text=parser.format_help(), language="text")]


class HookSignatures(SphinxDirective):
    def run(self):
        lines = [
            f"def {name}{stringify_signature(inspect.signature(hook))}".replace("effects.", "")
            for name, hook in vars(hooks).items()
            if name.startswith("smithy_")
        ]
        return [nodes.literal_block(text="\n".join(lines), language="text")]


def tidy_signature(app, what, name, obj, options, signature, returns):
    is_engines = what == "class" and any(base.__name__ == "EngineMade" for base in obj.__mro__)
    if is_engines or name.endswith(".Game"):
        return "", None
    if what == "class" and attrs.has(obj):
        # attrs spells out the types at length, and each field's own entry has its type.
        private = {field.alias for field in attrs.fields(obj) if field.name.startswith("_")}
        parameters = [
            p for p in inspect.signature(obj).parameters.values() if p.name not in private
        ]
        return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters])), None
    if signature and "Bare" in signature:
        # The lower layers know `State`, `View` and `Rules` by the classes of their data.
        return re.sub(r"[~\w.]*\bBare(State|View|Rules)\b", r"\1", signature), returns
    return None


def skip_wording(app, what, name, obj, skip, options):
    """The base events' templates may be reworded, and those events are all public."""
    is_noise = (name == "says" and obj) or (name == "seen_by" and obj is Seen.EVERYONE)
    return True if is_noise else None


def setup(app):
    app.connect("autodoc-skip-member", skip_wording)
    app.add_directive("bundled-cards", BundledCards)
    app.add_directive("command-help", CommandHelp)
    app.connect("autodoc-process-signature", tidy_signature)
    app.add_directive("hook-signatures", HookSignatures)
