"""What a user does in the recipe editor."""

from PySide6.QtWidgets import QLineEdit


def editor(user):
    return user.panel("Table").recipe


def define(user, label, kind):
    user.select(label)
    user.panel("Table")
    user.push("Table or recipe")
    choose(user, kind)


def choose(user, text):
    """From the open menu, after which the window has the keyboard again."""
    user.pick(text)
    user.window.activateWindow()
    user.settle()


def set_control(user, name, text):
    user.push(name, editor(user))
    choose(user, text)


def type_into(user, within, name, text):
    fields = within.findChildren(QLineEdit)
    user.click(next(each for each in fields if each.isVisible() and each.accessibleName() == name))
    user.press("Ctrl+A")
    user.type(f"{text}\n")


def click_cell(user, row, column):
    grid = editor(user).grid
    index = grid.cells.index(row, column)
    grid.scrollTo(index)
    user.click(grid.viewport(), grid.visualRect(index).center())


def grid_rows(user):
    cells = editor(user).grid.cells
    columns = range(cells.columnCount())
    return [[cells.form.cell(row, at).text for at in columns] for row in range(cells.rowCount())]


def write_formula(user, text):
    user.click(editor(user).formula.box.viewport())
    user.press("Ctrl+A")
    user.type(f"{text}\n")


def note(user):
    return editor(user).note.text()


def beliefs(user, label):
    return list(user.card(label).beliefs)
