title: Stitchcount guide
theme: slate
pages:
  - charts
