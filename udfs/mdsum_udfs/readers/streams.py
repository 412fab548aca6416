"""Views of a file that fetch each byte once, in few requests."""

import io
from collections.abc import Callable
from typing import IO, Any

# Blocks grow while reading goes straight on: a look at a file's start stays cheap, and all of it takes few requests.
_FIRST_BLOCK = 256 << 10
_LARGEST_BLOCK = 16 << 20
_GROWTH = 4
_BUFFER = 64 << 10


class _Seekable(io.RawIOBase):
    """Keeps the position, so that a subclass only says how to get the bytes that stand there."""

    position = 0

    def fetch(self, size: int) -> bytes | memoryview:
        raise NotImplementedError

    def length(self) -> int:
        raise io.UnsupportedOperation("the length is not known")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        start = self.length() if whence == io.SEEK_END else self.position if whence == io.SEEK_CUR else 0
        if start + offset < 0:
            raise OSError("the file is too short")
        self.position = start + offset
        return self.position

    def readinto(self, buffer: Any) -> int:
        data = self.fetch(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


class _Blocks(_Seekable):
    def __init__(self, file: IO[bytes], stop: int) -> None:
        self._file, self._stop = file, stop
        self._start, self._block = 0, memoryview(b"")

    def fetch(self, size: int) -> memoryview:
        offset = self.position - self._start
        if not 0 <= offset < len(self._block):
            goes_on = offset == len(self._block) and self.position != self._stop
            wanted = min(max(_GROWTH * len(self._block) * goes_on, _FIRST_BLOCK), _LARGEST_BLOCK)
            if self.position < self._stop:
                wanted = min(wanted, self._stop - self.position)
            self._file.seek(self.position)
            self._start, self._block, offset = self.position, memoryview(self._file.read(wanted)), 0
        return self._block[offset : offset + size]

    def length(self) -> int:
        return self._file.seek(0, io.SEEK_END)

    def close(self) -> None:
        self._file.close()
        super().close()


class _Rewinding(_Seekable):
    def __init__(self, open_stream: Callable[[], IO[bytes]], check: Callable[[int], None]) -> None:
        self._open, self._check = open_stream, check
        self._stream, self._reached = open_stream(), 0

    def fetch(self, size: int) -> bytes:
        self._check(self.position)
        if self.position < self._reached:
            self._stream.close()
            self._stream, self._reached = self._open(), 0
        while self._reached < self.position:
            if not (skipped := self._stream.read(min(self.position - self._reached, _FIRST_BLOCK))):
                return b""
            self._reached += len(skipped)
        # Only what is at hand, so that damage further on does not cost the bytes before it.
        data = self._stream.read1(min(size, _LARGEST_BLOCK))  # type: ignore[attr-defined]
        self._reached += len(data)
        return data

    def close(self) -> None:
        self._stream.close()
        super().close()


class _WholeLines(io.RawIOBase):
    def __init__(self, file: IO[bytes], start: int, end: int) -> None:
        self._file = file
        if start:
            file.seek(start - 1)
            while (rest := file.readline(_BUFFER)) and not rest.endswith(b"\n") and file.tell() < end:
                pass
        self._left, self._is_in_line = end - file.tell(), False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._left > 0:
            data = self._file.read(min(len(buffer), self._left))
        else:
            data = self._file.readline(len(buffer)) if self._is_in_line else b""
        self._left -= len(data)
        self._is_in_line = bool(data) and not data.endswith(b"\n")
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()


def in_blocks(file: IO[bytes], stop: int = 0) -> IO[bytes]:
    """`file`, read ahead in large blocks. No block reaches over `stop`, where another task's share begins."""
    return io.BufferedReader(_Blocks(file, stop), _BUFFER)


def lines_starting_in(file: IO[bytes], start: int, end: int) -> IO[bytes]:
    """The whole lines whose first byte lies in the range. Ranges that tile a file give each of its lines once."""
    return io.BufferedReader(_WholeLines(in_blocks(file, end), start, end), _BUFFER)


def rewinding(open_stream: Callable[[], IO[bytes]], check: Callable[[int], None]) -> IO[bytes]:
    """A stream made seekable by starting it again. `check` sees each position before anything is read there."""
    return io.BufferedReader(_Rewinding(open_stream, check), _BUFFER)
