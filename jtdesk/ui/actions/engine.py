"""PLACEHOLDER"""

from jtdesk.ui.actions.action import Group

ENGINE: Group = ()
