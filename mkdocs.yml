site_name: Panel Live Server for Jupyter
strict: true
validation:
  anchors: warn
  omitted_files: warn
markdown_extensions: [tables, fenced_code]
nav:
  - Start: index.md
  - Use:
      - clients.md
      - snippets.md
      - chat.md
      - lab.md
      - notebooks.md
      - pages.md
      - sharing.md
      - moving.md
  - Operate:
      - hubs.md
      - trust.md
      - limits.md
      - performance.md
  - Reference:
      - tools.md
      - rest.md
      - cli.md
      - settings.md
      - architecture.md
