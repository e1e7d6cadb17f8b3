// Package stages holds the checks of the learner's own loop, one test for each
// stage. They need the build tag "exercise", and judge the program that the
// shell command in $EVENTLOOP_CMD starts. README.md lists the stages.
package stages
