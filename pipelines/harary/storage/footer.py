"""Rewrites the offsets in a Parquet footer, which pyarrow has no call for.

A footer is a `FileMetaData` struct in Thrift's compact protocol. The field numbers are those of the format's
`parquet.thrift`, which never change. All other bytes are copied as they are.
"""

import io

FieldPath = tuple[int, ...]

_ROW_GROUP = (4,)
_COLUMN = (*_ROW_GROUP, 1)
_ORDINAL = (*_ROW_GROUP, 7)
_OFFSETS = {
    (*_ROW_GROUP, 5),  # file_offset
    (*_COLUMN, 2),  # file_offset
    (*_COLUMN, 3, 9),  # meta_data.data_page_offset
    (*_COLUMN, 3, 11),  # meta_data.dictionary_page_offset
}

_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _STRUCT = 1, 2, 3, 4, 5, 6, 7, 8, 9, 12


def move_row_group(footer: bytes, distance: int, ordinal: int) -> bytes:
    """The footer of a file's only row group, once it lies `distance` bytes later at place `ordinal`."""
    copier = _Copier(footer, distance, ordinal)
    copier.value(_STRUCT, ())
    return bytes(copier.written)


class _Copier:
    def __init__(self, footer: bytes, distance: int, ordinal: int) -> None:
        self._stream, self._distance, self._ordinal = io.BytesIO(footer), distance, ordinal
        self.written = bytearray()

    def value(self, kind: int, path: FieldPath) -> None:
        if kind in (_I16, _I32, _I64):
            # Integers are zigzag-coded, which doubles those that are not negative. An offset of zero is
            # unset.
            coded = self._read_varint()
            if path in _OFFSETS and coded:
                coded += 2 * self._distance
            self._write_varint(2 * self._ordinal if path == _ORDINAL else coded)
        elif kind == _STRUCT:
            self._struct(path)
        elif kind == _LIST:
            header = self._copy(1)[0]
            for _ in range(header >> 4 if header >> 4 < 15 else self._copy_varint()):
                self.value(header & 15, path)
        elif kind == _BINARY:
            self._copy(self._copy_varint())
        else:
            self._copy({_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}[kind])

    def _struct(self, path: FieldPath) -> None:
        field = 0
        while header := self._copy(1)[0]:
            field = field + (header >> 4) if header >> 4 else self._copy_varint() // 2
            if header & 15 not in (_TRUE, _FALSE):  # a struct keeps a boolean in its header
                self.value(header & 15, (*path, field))

    def _copy(self, length: int) -> bytes:
        data = self._stream.read(length)
        self.written += data
        return data

    def _copy_varint(self) -> int:
        number = self._read_varint()
        self._write_varint(number)
        return number

    def _read_varint(self) -> int:
        number = shift = 0
        while (byte := self._stream.read(1)[0]) & 0x80:
            number, shift = number | (byte & 0x7F) << shift, shift + 7
        return number | byte << shift

    def _write_varint(self, number: int) -> None:
        while number >= 0x80:
            self.written.append(number & 0x7F | 0x80)
            number >>= 7
        self.written.append(number)
