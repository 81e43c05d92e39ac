"""Settings as dataclasses, checked in one way for files and ROS parameters alike."""

import difflib
from collections.abc import Hashable, Mapping
from dataclasses import field, fields
from pathlib import Path
from typing import Any, TypeVar

import yaml

from scoa_ros.errors import ScoaError

T = TypeVar("T")
MAX_FILE_BYTES = 1_000_000
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def setting(default: T, about: str, *allowed: T) -> T:
    """`allowed` is the least and most of a number, or the choices of a word."""
    return field(default=default, metadata={"about": about, "allowed": allowed})


def checked(kind: type[T], given: Mapping[str, Any], *, source: str) -> T:
    known = {entry.name: entry for entry in fields(kind)}  # type: ignore[arg-type]
    values = {}
    for name, value in given.items():
        if name not in known:
            near = difflib.get_close_matches(str(name), known, 1)
            hint = f"Did you mean {near[0]}?" if near else f"These exist: {', '.join(known)}."
            raise ScoaError(f"{source} has no setting named {name}. {hint}")
        wanted, allowed = type(known[name].default), known[name].metadata["allowed"]
        values[name] = value = _number(value) if wanted is float else value
        fits, need = type(value) is wanted, _KINDS[wanted]
        if allowed and wanted is str:
            fits, need = value in allowed, f"one of {', '.join(allowed)}"
        elif allowed:
            fits = fits and allowed[0] <= value <= allowed[1]
            need += f" from {allowed[0]} to {allowed[1]}"
        if not fits:
            raise ScoaError(f"{source} has {name} = {value!r}. Make it {need}.")
    return kind(**values)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ScoaError(f"{path} is over 1 MB, so it is not a settings file.")
        content = yaml.load(path.read_bytes(), _NoRepeats)
    except OSError as error:
        raise ScoaError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except yaml.YAMLError as error:
        reason = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        raise ScoaError(f"{path} is not valid YAML in UTF-8. Correct it: {reason}") from error
    if not isinstance(content, dict | None):
        raise ScoaError(f"{path} holds no settings. Write one `name: value` on each line.")
    return content or {}


def _number(value: Any) -> Any:
    """YAML reads 5 as a whole number and 1e-3 as text."""
    try:
        return value if isinstance(value, bool) else float(value)
    except (TypeError, ValueError):
        return value


class _NoRepeats(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        names = [str(key.value) for key, _ in node.value]
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise yaml.YAMLError(f"{twice} is set twice")
        return super().construct_mapping(node, deep)
