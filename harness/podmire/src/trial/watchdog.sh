#!/bin/sh
# Leads a `run` step's process group, and ends all of it when its input closes. That happens
# however podmire ends.
read -r _
kill -KILL 0
