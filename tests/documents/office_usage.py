"""Calls the office through the client that openapi-python-client has generated."""

import io
import sys

from api import AuthenticatedClient
from api.api.accounts import tenant, who_am_i
from api.api.files import attach, export
from api.api.projects import create_project, delete_project, rename_project
from api.api.streams import count
from api.models import (
    AttachBody,
    Count,
    NameTakenFailure,
    NewProject,
    Note,
    RenameProjectBody,
)
from api.types import File

client = AuthenticatedClient(base_url=sys.argv[1], token="ann")

assert who_am_i.sync(client=client).name == "ann"
assert tenant.sync(client=client, x_tenant=7).x_tenant == 7

project = create_project.sync(client=client, body=NewProject(name="a"))
taken = create_project.sync(client=client, body=NewProject(name="a"))
assert isinstance(taken, NameTakenFailure) and taken.data.by == project.id
renamed = rename_project.sync(project.id, client=client, body=RenameProjectBody("b"))
assert renamed.name == "b"
assert delete_project.sync_detailed(project.id, client=client).status_code == 204

scan = File(io.BytesIO(b"paid"), "scan.txt", "text/plain")
form = AttachBody(scan=scan, input_=Note(title="Receipt"))
attachment = attach.sync(client=client, body=form)
assert (attachment.title, attachment.scan.start) == ("Receipt", "paid")
assert export.sync(client=client, name="a.txt", text="hi").payload.read() == b"hi"

assert count.sync(client=client, body=Count(to=1)).endswith('data: {"sent":1}\n\n')
