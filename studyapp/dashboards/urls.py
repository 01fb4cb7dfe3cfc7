from django.urls import URLPattern, URLResolver, path

from studyapp.dashboards.views import results

app_name = "dashboards"
urlpatterns: list[URLPattern | URLResolver] = [
    path("", results.index, name="index"),
    path("<slug:slug>/", results.page, name="study"),
    # Last, since it takes any name.
    path("<slug:slug>/<slug:name>/", results.page, name="page"),
]
