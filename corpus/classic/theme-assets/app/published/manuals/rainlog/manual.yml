title: Rainlog handbook
theme: paper
pages:
  - start
  - gauges/tipping-bucket
