from django.urls import include, path

from studyapp.studies.views import content, images, rating, settings, study

app_name = "studies"

staff_pages = [
    path("", study.overview, name="overview"),
    path("status/", study.change_status, name="status"),
    path("file/", study.download, name="download"),
    path("file/<int:number>/", study.download, name="download_version"),
    path("delete/", study.delete, name="delete"),
    path("name/", settings.name, name="name"),
    path("texts/", settings.texts, name="texts"),
    path("design/", settings.design, name="design"),
    path("plan/", settings.plan, name="plan"),
    path("recruitment/", settings.recruitment, name="recruitment"),
    path("members/", settings.members, name="members"),
    path("articles/", content.articles, name="articles"),
    path("articles/new/", content.article, name="articles_new"),
    path("articles/upload/", content.upload, name="articles_upload"),
    path("articles/<int:pk>/", content.article, name="articles_edit"),
    path("rating/", rating.results, name="rating"),
    path("search-tasks/", content.search_tasks, name="search_tasks"),
    path("search-tasks/new/", content.search_task, name="search_tasks_new"),
    path("search-tasks/<int:pk>/", content.search_task, name="search_tasks_edit"),
    path("questionnaires/", content.questionnaires, name="questionnaires"),
    path("questionnaires/new/", content.questionnaire, name="questionnaires_new"),
    path("questionnaires/<int:pk>/", content.questionnaire, name="questionnaires_edit"),
]

urlpatterns = [
    path("admin/new-study/", study.new, name="new"),
    path("admin/studies/<slug:slug>/", include(staff_pages)),
    path("images/<slug:digest>", images.image, name="image"),
    path("rate/<slug:token>/", rating.rate, name="rate"),
]
