"""Where Django looks for admin pages; each feature package registers its own."""

import studyapp.participation.admin
import studyapp.studies.admin  # noqa: F401
