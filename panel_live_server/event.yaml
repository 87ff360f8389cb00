$id: https://events.jupyter.org/panel_live_server/snippet/v1
version: "1"
title: A shown snippet was added, changed or deleted
type: object
required: [action, id]
properties:
  action:
    enum: [added, changed, deleted]
  id:
    type: string
