"""Choices that a format leaves open, and on which its reader and its writer must agree."""

SAVED_FINDINGS = "Saved findings"
"""The name of the case that holds findings to which a file gives no name."""

GROUP_SET = "Group_"
COLOUR_SET = "Colour_"
"""How the name of a Netica node set starts if it stands for a group, or only for a colour."""

GENIE_NODE_COLOUR = "e5f6f7"
GENIE_SUBMODEL_COLOUR = "ffff99"
"""GeNIe's defaults, which say that the user chose no colour."""

XDSL_APP = "jtdesk, writer 2"
FIRST_XDSL_APP = "jtdesk"
"""How an XDSL file names its writer. The first listed a gate's `strengths` the other way round."""

ENDLESS = 1e308
"""From here on, an edge of a range stands in for an infinity that its file could not spell."""

TWIPS_FROM = 5000
"""A DSC picture that lies wholly beyond this is in MSBN's twips; any other is in pixels."""

RANGE_PROPERTY = "jtdesk_range_"
VALUE_PROPERTY = "jtdesk_value_"
"""Before a state's name, the GeNIe user properties that hold its range and its value."""

STEP_PROPERTY = "jtdesk_step_name"
"""The GeNIe user property of a model with time that holds what one step is called."""

FORMER_NAMES = "jtdesk_former_names"
"""The property of a node that keeps the names which an export had to change, so that case files
still match. Its value is spelt as a URL's query, which every format's strings can hold."""
