"""Keeps the credentials that an address may hold out of messages, summaries and reports."""

import re

# A password, or a web address's token, before the host; and a query, such as a signature.
_LOGIN = re.compile(r"(?<=://)[^\s/@:]*:(?!\d+/)\S*@|(?:(?<=http://)|(?<=https://))[^\s/]*@")
_QUERY = re.compile(r"(://[^\s?]*)\?(?=[^\s=]*=)[^\s'\"]*?(?=:?(?:[\s'\"]|$))")


def redacted(text: str) -> str:
    return _LOGIN.sub("", _QUERY.sub(r"\1", text)) if "://" in text else text
