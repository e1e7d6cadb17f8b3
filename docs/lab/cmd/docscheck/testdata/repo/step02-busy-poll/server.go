package main

type server struct{ clients []int }
