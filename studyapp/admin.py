"""Where Django looks for admin pages; each feature package registers its own."""

import rest_framework.authtoken.admin  # noqa: F401
from django.contrib import admin
from rest_framework.authtoken.models import TokenProxy

import studyapp.participation.admin
import studyapp.studies.admin  # noqa: F401

# It would show every user's API token. Each user has a page for their own.
admin.site.unregister(TokenProxy)
