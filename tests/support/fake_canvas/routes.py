"""Canvas's REST API for the course, and the separate host that stores its files."""

import json
import re
from datetime import datetime
from urllib.parse import urlencode

from werkzeug import Response

from tests.support.fake_canvas.course import (
    ASSIGNMENT,
    COURSE,
    GROUP_CATEGORY,
    TEACHER,
    TEST_STUDENT,
)

PAGE_SIZE = 10
_COURSE = f"/api/v1/courses/{COURSE}"
_ASSIGNMENT = f"{_COURSE}/assignments/{ASSIGNMENT}"
ROUTES = {}


def route(method, pattern, host="canvas"):
    return lambda function: ROUTES.setdefault((host, method, re.compile(pattern)), function)


def reply(value, status=200, **headers):
    text = json.dumps(value, default=lambda time: datetime.strftime(time, "%Y-%m-%dT%H:%M:%SZ"))
    return Response(text, status, headers, mimetype="application/json")


def error(status, message, **headers):
    return reply({"errors": [{"message": message}]}, status, **headers)


def parameters(request):
    """Nested as Rails nests them, from a form or from JSON."""
    nested = request.get_json(silent=True) or {}
    for name, value in request.values.items(multi=True):
        *parents, last = re.findall(r"[^\[\]]+", name)
        place = nested
        for parent in parents:
            place = place.setdefault(parent, {})
        place[last] = [*place.get(last, []), value] if name.endswith("[]") else value
    return nested


def paged(canvas, request, items, show=lambda item: item):
    page = int(request.args.get("page", 1))
    size = min(int(request.args.get("per_page", PAGE_SIZE)), PAGE_SIZE)
    kept = [(name, value) for name, value in request.args.items(multi=True) if name != "page"]
    pages = {"current": page} | ({"next": page + 1} if page * size < len(items) else {})
    base = (canvas.link_origin or canvas.origin) + request.path
    links = (f'<{base}?{urlencode([*kept, ("page", n)])}>; rel="{to}"' for to, n in pages.items())
    return reply(list(map(show, items[(page - 1) * size : page * size])), link=",".join(links))


def user_json(canvas, user):
    name = canvas.names.get(user, "Student, Test")
    ids = {"id": user, "login_id": f"s{user}", "sis_user_id": None, "email": f"s{user}@example.edu"}
    return ids | {"sortable_name": name, "name": " ".join(reversed(name.split(", ")))}


def file_json(canvas, file):
    key = f"&verifier=v{file.id}" * canvas.verifiers
    url = "" if file.locked else f"{canvas.origin}/files/{file.id}/download?download_frd=1{key}"
    names = {"display_name": file.name, "filename": f"{file.id}_stored"}
    return names | {"id": file.id, "size": len(file.content), "url": url, "content-type": "a/b"}


def submission_json(canvas, submission, include=()):
    def attempt(number):
        time, files = submission.attempts[number - 1] if number else (None, [])
        attached = {"attachments": [file_json(canvas, file) for file in files]} if files else {}
        return {"attempt": number or None, "submitted_at": time} | attached

    count = len(submission.attempts)
    entered = submission.entered_score
    value = attempt(count) | {
        "user_id": submission.user,
        "assignment_id": ASSIGNMENT,
        "workflow_state": "graded"
        if entered is not None
        else "submitted"
        if count
        else "unsubmitted",
        "cached_due_date": submission.due,
        "late": submission.is_late,
        "seconds_late": submission.seconds_late,
        "late_policy_status": submission.status,
        "excused": submission.excused or None,
        "entered_score": entered,
        "score": submission.score,
        "points_deducted": submission.points_deducted,
        "grader_id": submission.grader,
        "grade_matches_current_submission": submission.grade_matches,
        "custom_grade_status_id": submission.custom_status,
        "posted_at": canvas.assignment["due_at"] if submission.posted else None,
    }
    if "submission_history" in include:
        value["submission_history"] = [attempt(n) for n in range(min(1, count), count + 1)]
    if "submission_comments" in include:
        value["submission_comments"] = [
            {"id": comment.id, "author_id": comment.author, "comment": comment.text}
            | (
                {"attachments": [file_json(canvas, f) for f in comment.files]}
                if comment.files
                else {}
            )
            for comment in submission.comments
        ]
    return {name: own for name, own in value.items() if name not in canvas.omitted_fields}


@route("GET", _COURSE)
def course(canvas, request):
    return reply({"id": COURSE, "name": "Language"})


@route("GET", _ASSIGNMENT)
def assignment(canvas, request):
    return reply(canvas.assignment)


@route("GET", f"{_COURSE}/(?:search_)?users")
def users(canvas, request):
    asked = parameters(request)
    listed = [*canvas.names, *[TEST_STUDENT] * ("test_student" in asked.get("include", ()))]
    listed = [user for user in listed if user not in canvas.inactive]
    listed += [TEACHER] * (asked.get("enrollment_type") != ["student"])
    return paged(canvas, request, listed, lambda user: user_json(canvas, user))


@route("GET", f"{_COURSE}/late_policy")
def late_policy(canvas, request):
    if canvas.hides_late_policy:
        return error(401, "user not authorized to perform that action")
    if canvas.percent_per_day is None and canvas.missing_score is None:
        return error(404, "The specified resource does not exist.")
    policy = {
        "late_submission_deduction_enabled": canvas.percent_per_day is not None,
        "missing_submission_deduction_enabled": canvas.missing_score is not None,
        "late_submission_interval": "day",
    }
    return reply({"late_policy": policy | {"late_submission_deduction": canvas.percent_per_day}})


@route("GET", f"{_COURSE}/permissions")
def permissions(canvas, request):
    return reply(dict.fromkeys(request.args.getlist("permissions[]"), canvas.may_grade))


@route("GET", f"{_COURSE}/groups")
def groups(canvas, request):
    ours = [
        {"id": number, "name": name, "group_category_id": GROUP_CATEGORY}
        for number, (name, _) in canvas.groups.items()
    ]
    return paged(canvas, request, [{"id": 0, "name": "Study", "group_category_id": 8}, *ours])


@route("GET", r"/api/v1/groups/(\d+)/users")
def group_users(canvas, request, number):
    members = canvas.groups[number][1] if number else list(canvas.names)
    return paged(canvas, request, members, lambda user: user_json(canvas, user))


@route("GET", f"{_ASSIGNMENT}/submissions")
def submissions(canvas, request):
    include, listed = request.args.getlist("include[]"), list(canvas.submissions.values())
    return paged(canvas, request, listed, lambda each: submission_json(canvas, each, include))


@route("GET", rf"{_ASSIGNMENT}/submissions/(\d+)")
def submission(canvas, request, user):
    include = request.args.getlist("include[]")
    return reply(submission_json(canvas, canvas.submissions[user], include))


@route("PUT", rf"{_ASSIGNMENT}/submissions/(\d+)")
def update(canvas, request, user):
    """SubmissionsApiController#update. After a grade, it goes on with the first one graded."""
    asked = parameters(request)
    change, comment = asked.get("submission", {}), asked.get("comment")
    if "posted_grade" in change and change.get("excuse"):
        return error(400, "Cannot simultaneously grade and excuse an assignment")
    if "posted_grade" in change:
        if user in canvas.closed_period or canvas.assignment["moderated_grading"]:
            return error(401, "user not authorized to perform that action")
        grade = change["posted_grade"]
        user, *_ = canvas.grade(user, float(grade) if grade != "" else None)
    if change.get("excuse"):
        canvas.excuse(user)
    if comment:
        files = (canvas.files.get(int(number)) for number in comment.get("file_ids", ()))
        allowed = [file for file in files if file and file.owner == TEACHER]
        to_group = comment.get("group_comment") in (True, "true", "1")
        canvas.comment(user, comment.get("text_comment", ""), allowed, to_group)
    value = submission_json(canvas, canvas.submissions[user], ["submission_comments"])
    everyone = [submission_json(canvas, canvas.submissions[m]) for m in canvas.group_of(user)]
    return reply(value | {"all_submissions": everyone})


@route("POST", f"{_ASSIGNMENT}/submissions/update_grades")
def bulk_update(canvas, request):
    """Unknown users are skipped, the others are written, and the job then fails."""
    data = {int(user): change for user, change in parameters(request)["grade_data"].items()}
    for user in data.keys() & canvas.submissions.keys():
        canvas.grade(user, float(data[user]["posted_grade"]))
    unknown = sorted(data.keys() - canvas.submissions.keys())
    message = f"Couldn't find User(s) with API ids {unknown}" if unknown else None
    canvas.job = {
        "id": 1,
        "workflow_state": "failed" if unknown else "completed",
        "message": message,
    }
    return reply({"id": 1, "workflow_state": "queued", "url": f"{canvas.origin}/api/v1/progress/1"})


@route("GET", "/api/v1/progress/1")
def progress(canvas, request):
    return reply(canvas.job)


@route("POST", rf"{_ASSIGNMENT}/submissions/(\d+)/comments/files")
def announce_upload(canvas, request, user):
    signed = {"key": f"k{len(canvas.tickets)}", "Filename": parameters(request)["name"]}
    canvas.tickets.append(signed)
    return reply({"upload_url": f"{canvas.storage_origin}/upload", "upload_params": signed})


@route("POST", "/upload", host="storage")
def upload(canvas, request):
    body = request.get_data()
    if request.form.to_dict() not in canvas.tickets or body.find(b'"key"') > body.find(b'"file"'):
        return Response("The policy does not allow this", 400)
    # Nobody may attach it until the upload is confirmed.
    file = canvas.store(request.form["Filename"], request.files["file"].read(), owner=None)
    location = f"{canvas.origin}/api/v1/files/{file.id}"
    if canvas.uploads_redirect:
        return Response("", 303, {"Location": f"{location}/create_success?uuid=u{file.id}"})
    file.owner = TEACHER
    return reply(file_json(canvas, file), 201, Location=location)


@route("GET", r"/api/v1/files/(\d+)/create_success", host="public")
def confirm_upload(canvas, request, number):
    if request.args.get("uuid") != f"u{number}":
        return error(400, "wrong uuid")
    canvas.files[number].owner = TEACHER
    return reply(file_json(canvas, canvas.files[number]))


@route("GET", r"/files/(\d+)/download", host="public")
def download(canvas, request, number):
    has_key, has_token = request.args.get("verifier") == f"v{number}", canvas.is_signed(request)
    if has_token and canvas.downloads_refuse_token:
        return error(401, "Invalid access token.", **{"WWW-Authenticate": "Bearer"})
    if not (has_key or has_token) or number in canvas.behind_login:
        return Response("", 302, {"Location": "/login"})
    return Response("", 302, {"Location": f"{canvas.storage_origin}/blobs/{number}?signature=s"})


@route("GET", "/login", host="public")
def login(canvas, request):
    return Response("<html>" + "Log in to Canvas. " * 100, mimetype="text/html")


@route("GET", r"/blobs/(\d+)", host="storage")
def blob(canvas, request, number):
    return Response(canvas.files[number].content)
