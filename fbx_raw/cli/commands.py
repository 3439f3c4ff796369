"""Which module has each command. Only the one in use is imported, since that takes longer than most edits."""

from importlib import import_module

from .command import Command

_MODULES = {
    "reading": ("info", "tree", "get", "find"),
    "writing": ("set", "add", "remove", "fix", "convert"),
    "space": ("measure", "bake"),
    "chores": ("textures", "rename", "takes", "scrub", "apply"),
    "comparing": ("diff", "dump"),
    "health": ("check", "repair"),
}
NAMES = {name: module for module, names in _MODULES.items() for name in names}


def command_named(name: str) -> Command:
    commands: list[Command] = import_module(f".{NAMES[name]}", __package__).COMMANDS
    return next(command for command in commands if command.name == name)
