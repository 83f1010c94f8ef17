; The operators of domain.pddl, composed, and without what the rest implies.
; Edit domain.pddl and not this file, which is derived again whenever that changes (b93bc22fbb48).
(define (domain demonstrated-compact)
  (:requirements :strips :typing :negative-preconditions :action-costs)
  (:types
    support - object
    block surface container - support
    apple - fruit
    fruit brick - block
  )
  (:predicates
    (hand-empty)                                 ; the gripper holds nothing
    (holding ?thing - block)                     ; the gripper holds ?thing
    (clear ?block - support)                     ; nothing is on ?block, and it is not held
    (contained ?thing - support)                 ; ?thing is in a container
    (inside ?thing - support ?container - container) ; ?thing is in ?container
    (narrower ?x1 - support ?x2 - support)       ; ?x1 is narrower than ?x2
    (on-top ?above - block ?below - support)     ; ?above is on ?below
    (on-table ?thing - support)                  ; ?thing is on the table
  )
  (:functions (total-cost) - number)

  ; Lift the apple ?block off the table.
  (:action pick-up-apple
    :parameters (?block - apple)
    :precondition (and
      (hand-empty)
      (clear ?block)
      (on-table ?block)
    )
    :effect (and
      (holding ?block)
      (not (clear ?block))
      (not (hand-empty))
      (not (on-table ?block))
      (increase (total-cost) 153)
    )
  )

  ; Lift the brick ?block off the table.
  (:action pick-up-brick
    :parameters (?block - brick)
    :precondition (and
      (hand-empty)
      (clear ?block)
      (on-table ?block)
    )
    :effect (and
      (holding ?block)
      (not (clear ?block))
      (not (hand-empty))
      (not (on-table ?block))
      (increase (total-cost) 153)
    )
  )

  ; Put the apple ?top into the container ?container.
  (:action put-apple-in-container
    :parameters (?top - apple ?container - container)
    :precondition (and
      (holding ?top)
      (clear ?container)
      (not (contained ?container))
    )
    :effect (and
      (clear ?top)
      (contained ?top)
      (hand-empty)
      (inside ?top ?container)
      (not (holding ?top))
      (increase (total-cost) 102)
    )
  )

  ; Put the brick ?top on the block ?below, if ?top is narrower than ?below.
  (:action stack-brick
    :parameters (?top - brick ?below - block)
    :precondition (and
      (holding ?top)
      (clear ?below)
      (narrower ?top ?below)
      (not (contained ?below))
    )
    :effect (and
      (clear ?top)
      (hand-empty)
      (on-top ?top ?below)
      (not (clear ?below))
      (not (holding ?top))
      (increase (total-cost) 102)
    )
  )
)
