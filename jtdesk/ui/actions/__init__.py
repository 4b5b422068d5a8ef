"""Everything that the menus, the toolbar and the shortcuts do, as data."""
