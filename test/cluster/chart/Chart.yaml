apiVersion: v2
name: migrate
description: A Job with no lifecycle values, like most that charts ship
version: 1.0.0
