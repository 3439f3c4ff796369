"""How a tool is declared: one function under `@Tool(...)`, from which every interface is made.

Enabling the add-on imports this module and those of the tools that edit, so they import heavier ones when they run.
"""

from __future__ import annotations

import builtins
import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, ForwardRef, Literal, NamedTuple, ParamSpec, Protocol, TypeVar, cast, overload

from .errors import FbxError, require
from .options import File, Option, Switch

if TYPE_CHECKING:
    from pathlib import Path

    from .tree.document import Document as Document
    from .tree.document import PathLike as PathLike
    from .tree.journal import Change
else:  # only for the signatures of tools, which are declared before the tree is loaded
    Document, PathLike = ForwardRef("Document"), ForwardRef("PathLike")

P = ParamSpec("P")
L = ParamSpec("L")
R = TypeVar("R", covariant=True)
T = TypeVar("T")

DECLARED: dict[str, Tool] = {}  # the tools whose modules have been imported


class Changes(list["Change"]):
    """What a tool changed, with `notes` on what else it did or had to leave, and the `clips` that it wrote.

    `passes` is false if `repair` left an error for the program that it was given. A tool returns the list empty, and
    its declaration fills it from the undo step.
    """

    def __init__(self, *, notes: Iterable[str] = (), clips: Iterable[Path] = (), passes: bool = True) -> None:
        self.notes = list(notes)
        self.clips = list(clips)
        self.passes = passes


class Report(NamedTuple):
    """The answer about one file: printable `lines` for people, and `fields` for JSON."""

    lines: Sequence[str] = ()
    fields: Mapping[str, Any] = {}
    note: str = ""  # remarks that are no part of the answer, one a line
    is_block: bool = False  # its lines belong under the file's name, rather than each after it
    has_match: bool = True  # as in grep, a command ends with status 1 if no file has one
    has_fault: bool = False  # or if any file has one


# What the run supplies, rather than the user. A tool that needs one has a plain keyword parameter of its name.
SUPPLIED = {
    option.name: option
    for option in (
        File("where the document will be saved, if that is elsewhere").bound("destination", None),
        Switch("write no file").bound("dry_run", False),
        Switch("keep each file that is replaced").bound("backup", True),
        Switch("pass over what matches nothing").bound("optional", False),
    )
}


class Tool:
    """Declares the function under it as the tool that its module is named after.

    The function takes a document, and options that are `Annotated` with their kind. The first line of its docstring is
    its summary. Unless it has a `report`, it edits: it returns `Changes`, and becomes one undo step called `label`.

    A function that is given as a keyword here is called with the options that it has parameters for.
    """

    function: Callable[..., Any]  # as scripts call it
    name: str
    summary: str
    options: dict[str, Option]
    all_options: dict[str, Option]  # with those of its report
    _body: Callable[..., Any]
    listing: Callable[..., Any] | None = None  # see `or_lists`

    def __init__(
        self,
        *,
        example: str,
        label: str,
        # Refuses options that do not go together, before any file is read.
        check: Callable[..., object] | None = None,
        # Refuses more in a recipe.
        check_step: Callable[..., object] | None = None,
        # Refuses more in a batch, and may ask for `files`, `output` and `dry_run`. Returns the options that it changes.
        check_batch: Callable[..., dict[str, Any] | None] | None = None,
        # Words the result, and may ask for `found`, `document` and `as_json`, or have options of its own.
        report: Callable[..., Report] | None = None,
        # The fields of its report that make a row of the table, where the report has the option `csv`.
        columns: Sequence[str] = (),
        # Words a file that cannot be opened at all, from its path and the error, where that is no failure.
        report_unreadable: Callable[[str, FbxError], Report] | None = None,
        # The name that the output of a `file` takes, where that is not its own.
        output_name: Callable[..., str] | None = None,
        # With "little", a very large file is not read whole. With "damaged", damage is no failure.
        reads: Literal["all", "little", "damaged"] = "all",
        # For a tool that reads most nodes, which it then does a third faster.
        pauses_collector: bool = False,
        # A recipe gets the edits one by one, by name, and not the call.
        records_edits: bool = False,
        # It only reads, but can be a step of a recipe, which stops if its report has a fault.
        is_gate: bool = False,
    ) -> None:
        self.example, self.label, self.reads, self.is_gate = example, label, reads, is_gate
        self.columns = columns
        self.check, self.check_step, self.check_batch = check, check_step, check_batch
        self.report, self.report_unreadable, self.output_name = report, report_unreadable, output_name
        self._pauses_collector, self._records_edits = pauses_collector, records_edits

    def __call__(self, body: Callable[P, T]) -> Callable[P, T]:
        self.name = body.__module__.rpartition(".")[2].replace("_", "-")
        self.summary = (body.__doc__ or "").partition("\n")[0]
        self.options, self._body = _options_of(body), body
        self.all_options = self.options | (_options_of(self.report) if self.report else {})
        names = _parameters_of(body)
        positional = names[: body.__code__.co_argcount]
        self._document_name = next(name for name in names if name not in self.options)
        known, conditional = set(names), {name: option for name, option in self.options.items() if option.unless}
        required = {self._document_name, *(name for name, option in self.options.items() if option.is_required)}

        @functools.wraps(body)
        def function(*arguments: P.args, **keywords: P.kwargs) -> T:
            given: dict[str, Any] = dict(zip(positional, arguments, strict=False)) | keywords
            if len(given) < len(arguments) + len(keywords) or not required <= given.keys() <= known:
                return body(*arguments, **keywords)  # for Python's own TypeError
            if missing := [name for name, one in conditional.items() if one.is_needed(given) and name not in given]:
                raise TypeError(f"{body.__name__}() missing a required argument: {missing[0]!r}")
            return cast("T", self.run(given.pop(self._document_name), given))

        self.function, DECLARED[self.name] = function, self
        return function

    @property
    def edits(self) -> bool:
        return self.report is None or self.listing is not None

    def only_reads(self, options: Mapping[str, Any]) -> bool:
        """Whether these options give something to `report`, and not `Changes`."""
        if self.listing is None:
            return not self.edits
        return not any(options.get(name) for name in self.options if name not in _parameters_of(self.listing))

    def side_files(self, options: Mapping[str, Any]) -> set[str]:
        """What these options, once checked, write besides the document."""
        return {kind for name, option in self.options.items() for kind in option.side_files(options.get(name))}

    def sources(self, options: Mapping[str, Any]) -> list[PathLike]:
        """The other FBX files, or folders of them, that these options make it read."""
        return [path for name, option in self.options.items() for path in option.sources(options.get(name))]

    def checked(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """All options, with defaults for those not given. Raises for a wrong one, which needs no file."""
        checked = {name: option.checked(options.get(name)) for name, option in self.options.items()}
        for name, option in self.options.items():
            if option.unless and (checked[name] is None) == (checked[option.unless] is None):
                raise FbxError(f"give either `{option.key}` or `{self.options[option.unless].key}`")
        if self.check:
            call_with(self.check, checked)
        return checked

    def run(self, document: Document, given: Mapping[str, Any]) -> Any:
        """Call the tool with its options, and with what the run supplies if the tool has a use for that."""
        document_class, recorded_edit, collector_paused = _tree()
        require(document, document_class, "the document")
        options = self.checked(given)
        supplied = {name: one.checked(given[name]) if name in given else one.default for name, one in SUPPLIED.items()}
        arguments = options | supplied | {self._document_name: document}
        with collector_paused() if self._pauses_collector else nullcontext():
            if self.only_reads(options):
                return call_with(self.listing or self._body, arguments)
            call = None if self._records_edits else (self.name, self.step_options(arguments))
            exports = call is not None and not supplied["dry_run"] and bool(self.side_files(options))
            with recorded_edit(document, self.label, call, exports) as made:
                changes: Changes = call_with(self._body, arguments)
        changes[:] = made
        return changes

    def step_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options as a recipe has them, without those that say nothing."""
        return {
            option.key: option.mapped(options[name], lambda kind, value: kind.recorded(value))
            for name, option in (self.options | {"optional": SUPPLIED["optional"]}).items()
            if option.in_recipes and options.get(name, option.default) != option.default
        }

    def report_on(self, found: Any, document: Document, options: Mapping[str, Any], as_json: bool = False) -> Report:
        """Word what `run` gave for options that only read."""
        assert self.report
        return call_with(self.report, {**options, "found": found, "document": document, "as_json": as_json})


class ListsOrEdits(Protocol[L, P, R]):
    @overload
    def __call__(self, *arguments: L.args, **keywords: L.kwargs) -> R: ...
    @overload
    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> Changes: ...


def or_lists(listing: Callable[L, T]) -> Callable[[Callable[P, Changes]], ListsOrEdits[L, P, T]]:
    """Above a `@Tool(...)` that edits: with no option but those of `listing`, it returns what that does."""

    def declare(function: Callable[P, Changes]) -> ListsOrEdits[L, P, T]:
        next(tool for tool in DECLARED.values() if tool.function is function).listing = listing
        return cast("ListsOrEdits[L, P, T]", function)

    return declare


@functools.cache
def _tree() -> tuple[type[Document], Callable[..., Any], Callable[[], Any]]:
    """Imported late for the add-on's sake, and once since the statements take as long as a small edit."""
    from .tree.calls import recorded_edit
    from .tree.document import Document
    from .tree.loading.collector import collector_paused

    return Document, recorded_edit, collector_paused


def call_with(function: Callable[..., T], available: Mapping[str, Any]) -> T:
    """Call it with those of the arguments that it has parameters for."""
    return function(**{name: available[name] for name in _parameters_of(function) if name in available})


def _parameters_of(function: Callable[..., Any]) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


def _options_of(function: Callable[..., Any]) -> dict[str, Option]:
    """Importing `inspect` for this would take longer than most edits."""
    positional = _parameters_of(function)[: function.__code__.co_argcount]
    defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    # A type that is imported only for type checking has no bearing on the option.
    names = defaultdict(lambda: Any, vars(builtins) | function.__globals__)
    options = {}
    for name, annotation in function.__annotations__.items():
        evaluated = eval(annotation, function.__globals__, names) if isinstance(annotation, str) else annotation
        for option in getattr(evaluated, "__metadata__", ()):
            options[name] = option.bound(name, defaults.get(name, ...), name in positional)
    return options
