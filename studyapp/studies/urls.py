from django.urls import path

from studyapp.studies.views import images

app_name = "studies"
urlpatterns = [path("images/<slug:digest>", images.image, name="image")]
