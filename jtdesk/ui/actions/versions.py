"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

VERSIONS: Group = ()
