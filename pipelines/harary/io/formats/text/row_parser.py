"""The slow path: reads records one at a time, and says what is wrong with each one that is no edge."""

from collections.abc import Iterable

from ....core.errors import InputError
from ...edge_list import ROLES, excerpt
from ...table.collecting import Collector
from ...table.column_names import named_ends
from ...table.ids import is_integer
from .dialect import Dialect
from .records import PADDING, Record


def read_records(name: str, records: Iterable[Record], dialect: Dialect, collector: Collector) -> None:
    source, target, sign, _, extra = dialect.columns
    needed = max(dialect.columns.used) + 1
    header = dialect.header
    for record in records:
        line, text, fields, problem = record
        if line in dialect.title_lines:
            collector.counts["title_lines"] += 1
        elif problem:
            collector.reject(line, problem, text)
        elif not fields:
            _pass_over(name, record, dialect, collector)
        elif header and fields == header.fields:
            collector.counts["repeated_headers"] += line != header.line
        elif not needed <= len(fields) <= (dialect.width or len(fields)):
            collector.reject(line, _wrong_width(record, dialect), text)
        else:
            others = [fields[index] if index < len(fields) else "" for index in extra] if extra else ()
            value = "" if sign is None else fields[sign]
            collector.add_row(line, fields[source], fields[target], value, text, others)
            if "\n" in text:
                collector.counts["multiline_rows"] += 1


def _pass_over(name: str, record: Record, dialect: Dialect, collector: Collector) -> None:
    if not dialect.syntax.is_comment(record.text):
        collector.counts["empty_rows"] += 1
    elif dialect.doubts_comments and _may_be_a_row(record.text.lstrip(PADDING), dialect, collector):
        mark = record.text.lstrip(PADDING)[0]
        cause = f"{excerpt(record.text)} may be a comment or a row"
        raise InputError(name, f"{cause}; give --comments '{mark}' or --comments none", record.line)
    else:
        collector.counts["comment_lines"] += 1


def _may_be_a_row(comment: str, dialect: Dialect, collector: Collector) -> bool:
    """Whether a comment is a whole row that starts with a hashtag, or with a spreadsheet's #N/A."""
    fields, sign = dialect.syntax.fields_of(comment), dialect.columns.sign
    if len(fields) != (dialect.width or len(fields)) or len(fields) <= max(dialect.columns.used):
        return False
    if not fields[0][1:2].isalnum() or (is_integer(fields[0][1:]) and is_integer(fields[1])):
        return False
    return not named_ends(fields) if sign is None else collector.values.is_value(fields[sign])


def _wrong_width(record: Record, dialect: Dialect) -> str:
    count, used = len(record.fields), dialect.columns.used
    found = f"{excerpt(record.text)} has {count} field{'s' * (count != 1)}"
    if count > max(used):
        if dialect.names:
            return f"{found}, and the header has {dialect.width}"
        return f"{found}, and other rows have {dialect.width}; to ignore the rest, name the --columns to read"
    role = next(role for role, index in zip(ROLES, used, strict=False) if index >= count)
    if record.line == 1 and dialect.starts_file:
        return f"the {role} is missing: {found}; if it is a title, give --skip-lines"
    return f"the {role} is missing: {found} when split at each {dialect.syntax.separator_name}"
