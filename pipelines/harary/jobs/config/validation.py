"""Turns a config's sections into a `Job`."""

import glob
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from ...core.addresses import Address
from ...core.errors import UsageError
from ...core.messages import warn
from ...core.options.base import Options, reject_unknown
from ...core.options.generate import GenerateOptions
from ...core.options.output import AttributeOptions, OutputOptions, RowMapOptions
from ...core.options.reading import ReadOptions
from ...core.options.running import ClusterOptions, MessageOptions, RunOptions
from ...core.options.splitting import SplitOptions
from ...core.paths import Location, is_address, is_within, location, user_path
from ...core.secrets import redacted
from ...io.open import below, holds_data, matching, unreadable
from ...storage.folder import results_in
from ...storage.saved import OVERVIEW, SUMMARY
from ..job import Input, Job
from ..registry import ANALYSES
from .document import Section

JOB_GROUPS = (RunOptions, ClusterOptions, OutputOptions, MessageOptions, SplitOptions, RowMapOptions)
INPUT_GROUPS = (ReadOptions, AttributeOptions)

_COMPRESSED = (".gz", ".bz2", ".zst", ".zip")
_CONFIGS = (".yaml", ".yml")


def make_job(document: Section) -> Job:
    analyses = analyses_of(document)
    with analyses.locating():
        reject_unknown(analyses, ANALYSES, kind="analysis")
    _check_top_level(document, analyses)
    new_job = partial(
        Job,
        inputs=_inputs(document),
        analyses={
            name: _analysis(name, analyses.section(name), document) for name in ANALYSES if name in analyses
        },
        output=_path(document, "output"),
        running=_options(RunOptions, document),
        cluster=_cluster(document),
        writing=_options(OutputOptions, document),
        batch="inputs" in document,
        messages=_options(MessageOptions, document),
        split=_options(SplitOptions, document),
        rows=_options(RowMapOptions, document),
    )
    sweep = _sweep(document)
    with document.section("sweep").locating():
        job: Job = new_job(sweep=sweep)
    for name in job.analyses.keys() - job.graph_analyses.keys():
        if ANALYSES[name].inputs == "pair" and len(job.inputs) != 2:
            raise analyses.error(name, f"{name} compares two inputs, not {len(job.inputs)}")
        if job.graph_analyses and not job.batch:
            raise analyses.error(name, "to mix this with other analyses, use inputs")
    joined = any(entry.attributes.attributes for entry in job.inputs)
    if document.get("attributes_key") is not None and not joined:
        _options(AttributeOptions, document)  # says that the key needs a table
    if joined and not job.graph_analyses:
        warn("A comparison does not use attributes. To preserve labels of vertices, give labels.")
    return job


def analyses_of(document: Section) -> Section:
    """The `analyses` section, rewritten in place as a mapping if it is a list, a name or absent."""
    given, place = document.get("analyses", "balance"), document.place_of("analyses")
    if not isinstance(given, Section):
        document["analyses"] = Section(place)
        for item in given if isinstance(given, list) else [given]:
            if isinstance(item, Section):
                document["analyses"].take(item)
            elif item is not None:
                document["analyses"].set(str(item), None, place)
    if not document["analyses"]:
        raise document.error("analyses", f"name at least one analysis of: {', '.join(ANALYSES)}")
    return document.section("analyses")


def inputs_of(document: Section) -> list[Section]:
    """Each entry of `input` or `inputs` as a mapping."""
    key = "inputs" if "inputs" in document else "input"
    given, entries = document.get(key) or [], []
    for item in given if isinstance(given, list) else [given]:
        entries.append(item if isinstance(item, Section) else Section(document.place_of(key)))
        if not isinstance(item, Section):
            entries[-1]["path"] = item
    return entries


def _check_top_level(document: Section, analyses: Section) -> None:
    known = ["input", "inputs", "output", "analyses", "sweep", *_keys(*JOB_GROUPS, *INPUT_GROUPS)]
    known += _keys(*(ANALYSES[name].options for name in analyses))
    for key in document.keys() - known:
        if key in ANALYSES:
            raise document.error(key, f"{key} is an analysis, so it belongs under analyses")
        if owners := [name for name, analysis in ANALYSES.items() if key in analysis.options.model_fields]:
            raise document.error(
                key, f"{key} is an option of {' and '.join(owners)}, which this job does not run"
            )
    with document.locating():
        reject_unknown(document, known)
    if ("input" in document) == ("inputs" in document) or not inputs_of(document):
        raise document.error("inputs", "give either input, for one graph, or inputs, for several")
    if isinstance(document.get("input"), list):
        raise document.error("input", "input is one graph; for a list of graphs, use inputs")
    if "output" not in document:
        raise document.error("output", "give output, the folder for the results")


def _analysis(name: str, section: Section, document: Section) -> Options:
    group = ANALYSES[name].options
    for key in section.keys() & _keys(*JOB_GROUPS, *INPUT_GROUPS):
        raise section.error(key, f"{key} applies to the whole job, so it belongs at the top level")
    with section.locating():
        reject_unknown(section, group.model_fields)
    return _options(group, section.over(document))


def _sweep(document: Section) -> dict[str, list[Any]]:
    section, sweep = document.section("sweep"), dict[str, list[Any]]()
    for key, given in section.items():
        lists = (
            {f"{key}.{name}": each for name, each in given.items()}
            if isinstance(given, Section)
            else {str(key): given}
        )
        for name, values in lists.items():
            if (
                not isinstance(values, list)
                or not values
                or any(isinstance(each, list | dict) for each in values)
            ):
                raise section.error(key, f"sweep: {name} needs a list of values, as in [1, 2, 3]")
        sweep |= lists
    return sweep


def _cluster(document: Section) -> ClusterOptions:
    cluster = _options(ClusterOptions, document)
    if cluster.scheduler is None or ":" in cluster.scheduler:
        return cluster
    return cluster.model_copy(update={"scheduler": str(_path(document, "scheduler"))})


def _inputs(document: Section) -> tuple[Input, ...]:
    batch = "inputs" in document
    inputs = [each for entry in inputs_of(document) for each in _expand(entry, document, batch)]
    if all(each.problem for each in inputs):
        raise UsageError(inputs[0].problem)
    if not batch:
        return (replace(inputs[0], name=None),)
    name, count = Counter(str(each.name).casefold() for each in inputs).most_common(1)[0]
    if count > 1:
        clashing = " and ".join(
            [str(each.source) for each in inputs if str(each.name).casefold() == name][:2]
        )
        raise document.error("inputs", f"{clashing} would share the folder {name!r}. Give each a name")
    return tuple(inputs)


def _expand(entry: Section, document: Section, batch: bool) -> list[Input]:
    """The inputs of one entry. In a batch, each file of a glob or a folder is a graph of its own."""
    with entry.locating():
        reject_unknown(entry, ["path", "generate", "name", *_keys(*INPUT_GROUPS)])
    if ("path" in entry) == ("generate" in entry):
        raise entry.error("path", "an input needs either path or generate")
    name = entry.get("name")
    if name is not None and (not isinstance(name, str) or name[:1] in "." or set(name) & set("/\\\0")):
        raise entry.error("name", f"name = {name!r}: must be a folder name, without a slash or a leading dot")
    if name in (OVERVIEW, SUMMARY):
        raise entry.error("name", f"name = {name!r}: the job writes a file of that name")

    sources: dict[Any, str]
    problem = None
    if "generate" in entry:
        with entry.section("generate").locating():
            sources = {GenerateOptions.parse(entry["generate"]): "generated"}
    else:
        path = _path(entry, "path")
        try:
            if batch and not path.is_file() and not (path.is_dir() and (name or path.suffix == ".parquet")):
                sources = _matches(entry, _path(document, "output").resolve())
                if not sources:
                    problem = str(entry.error("path", f"no file matches {path}"))
                    sources = {path: re.sub(r"[^\w.*-]+", "-", redacted(entry["path"])).strip(".-")}
            else:
                sources = {
                    path if isinstance(path, Address) or path.exists() else _pattern(entry): _stem(path)
                }
        except OSError as error:
            raise unreadable(path, error) from None
    if name is not None and len(sources) > 1:
        raise entry.error("name", f"one name cannot stand for the {len(sources)} files that the path matches")
    options = entry.over(document)
    if options.get("attributes") is None and "attributes_key" not in entry:
        options.pop("attributes_key", None)  # the job's key is for those inputs that have a table
    reading, attributes = (_options(group, options) for group in INPUT_GROUPS)
    return [
        Input(source, reading, attributes, name or default, problem) for source, default in sources.items()
    ]


def _pattern(entry: Section) -> Location:
    """An entry's path as a glob, in which the config's own folder stands only for itself."""
    folder, pattern = str(entry.place_of("path").folder), entry["path"]
    if glob.escape(pattern) == pattern or glob.escape(folder) == folder:
        return _path(entry, "path")
    return glob.escape(folder) / user_path(pattern)


def _matches(entry: Section, output: Location) -> dict[Location, str]:
    """The files that an entry's glob matches, each named by its path below the glob's fixed folder."""
    folder, pattern = entry.place_of("path").folder, location(entry["path"])
    whole = pattern if isinstance(pattern, Address) else folder / pattern
    if whole.is_dir():
        base, matched = matching(whole / "*") if isinstance(whole, Address) else matching(Path("*"), whole)
    elif not glob.has_magic(str(pattern)):
        return {whole: _stem(pattern)}
    elif any("**" in part and part != "**" for part in pattern.parts):
        raise entry.error("path", f"in {pattern}, ** must stand alone between slashes")
    else:
        base, matched = matching(pattern, folder)
    results = {path for path in results_in(output) if not is_within(base.resolve(), path)}
    found = [
        path
        for path in sorted(matched, key=lambda path: path.parts)
        if not _is_among(path.resolve(), results, output)
    ]
    graphs = [path for path in found if _may_be_a_graph(path, below(path, base), pattern.parts[-1:])]
    return {path: "-".join([*below(path, base).parts[:-1], _stem(path)]).lstrip(".") for path in graphs}


def _may_be_a_graph(path: Location, below_base: PurePath, last: Sequence[str]) -> bool:
    """What Spark and Dask leave starts with an underscore. So may a file of edges, but that has a suffix."""
    if path.name[0] == "." or path.suffix in _CONFIGS or not holds_data(PurePath(path.name.lstrip("_"))):
        return False
    marked = [part for part in below_base.parts if part[0] == "_"]
    is_named_file = (
        marked == [path.name] and path.suffix and not path.name.startswith("_SUCCESS") and path.is_file()
    )
    return bool(not marked or is_named_file or "".join(last).startswith("_"))


def _is_among(path: Location, results: set[Location], output: Location) -> bool:
    """Each of `results` is directly in `output`."""
    return path == output or (is_within(path, output) and output / below(path, output).parts[0] in results)


def _stem(path: Location) -> str:
    name = PurePath(path.name)
    stem = (name.with_suffix("") if path.suffix.lower() in _COMPRESSED else name).stem.lstrip(".") or "input"
    return name.name if stem.casefold() in (OVERVIEW, SUMMARY) else stem


def _options(group: type[Options], section: Section) -> Any:
    values = group.pick(section)
    for key, value in values.items():
        if group.takes(key, Path) and value is not None:
            several = isinstance(value, list)
            values[key] = [_resolve(section, key, each) for each in value] if several else _path(section, key)
    with section.locating():
        return group.parse(values)


def _path(section: Section, key: str) -> Location:
    return _resolve(section, key, section[key])


def _resolve(section: Section, key: str, text: object) -> Location:
    if not isinstance(text, str) or not text or "\0" in text:
        raise section.error(key, f"{key} = {text!r}: must be a path")
    if is_address(text) or text in ("-", "/dev/stdin"):
        return location(text)
    path = section.place_of(key).folder / user_path(text)
    tidy = Path(os.path.normpath(path))
    return tidy if os.path.realpath(tidy) == os.path.realpath(path) else path


def _keys(*groups: type[Options]) -> list[str]:
    return [key for group in groups for key in group.model_fields]
