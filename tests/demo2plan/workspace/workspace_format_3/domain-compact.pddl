; The operators of domain.pddl, composed, and without what the rest implies.
; Edit domain.pddl and not this file, which is derived again whenever that changes (11503fb544ea).
(define (domain demonstrated-compact)
  (:requirements :strips :typing :negative-preconditions :action-costs)
  (:types
    support - object
    block cutlery dish tool - any-block
    any-block surface container - support
    placemat - surface
    utensil - tool
  )
  (:predicates
    (hand-empty)                                 ; the gripper holds nothing
    (holding ?thing - any-block)                 ; the gripper holds ?thing
    (clear ?block - support)                     ; nothing is on ?block, and it is not held
    (contained ?thing - support)                 ; ?thing is in a container
    (inside ?thing - support ?container - container) ; ?thing is in ?container
    (left-of ?thing - support ?neighbour - support) ; ?thing is left of ?neighbour
    (on-top ?above - support ?below - support)   ; ?above is on ?below
    (open ?thing - support)                      ; ?thing is open
    (right-of ?thing - support ?neighbour - support) ; ?thing is right of ?neighbour
    (on-table ?thing - support)                  ; ?thing is on the table
  )
  (:functions (total-cost) - number)

  ; Lift the block ?block off the table.
  (:action pick-up
    :parameters (?block - block)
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
      (increase (total-cost) 225)
    )
  )

  ; Lift the cutlery ?block off the table.
  (:action pick-up-cutlery
    :parameters (?block - cutlery)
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
      (increase (total-cost) 209)
    )
  )

  ; Lift the dish ?block off the table.
  (:action pick-up-dish
    :parameters (?block - dish)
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
      (increase (total-cost) 254)
    )
  )

  ; Lift the utensil ?block off the table.
  (:action pick-up-utensil
    :parameters (?block - utensil)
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
      (increase (total-cost) 254)
    )
  )

  ; Lift the block ?top off the block ?below.
  (:action unstack
    :parameters (?top - block ?below - block)
    :precondition (and
      (hand-empty)
      (clear ?top)
      (on-top ?top ?below)
      (not (contained ?below))
    )
    :effect (and
      (clear ?below)
      (holding ?top)
      (not (clear ?top))
      (not (hand-empty))
      (not (on-top ?top ?below))
      (increase (total-cost) 225)
    )
  )

  ; Put the cutlery ?top on the placemat ?surface.
  (:action put-cutlery-on-placemat
    :parameters (?top - cutlery ?surface - placemat)
    :precondition (and
      (holding ?top)
    )
    :effect (and
      (clear ?top)
      (hand-empty)
      (on-top ?top ?surface)
      (not (holding ?top))
      (increase (total-cost) 142)
    )
  )

  ; Put the cutlery ?top on the placemat ?surface, so that ?top is left of ?neighbour.
  (:action put-cutlery-on-placemat-left-of-dish
    :parameters (?top - cutlery ?surface - placemat ?neighbour - dish)
    :precondition (and
      (holding ?top)
      (on-top ?neighbour ?surface)
    )
    :effect (and
      (clear ?top)
      (hand-empty)
      (left-of ?top ?neighbour)
      (on-top ?top ?surface)
      (right-of ?neighbour ?top)
      (not (holding ?top))
      (increase (total-cost) 143)
    )
  )

  ; Put the cutlery ?top on the placemat ?surface, so that ?top is right of ?neighbour.
  (:action put-cutlery-on-placemat-right-of-dish
    :parameters (?top - cutlery ?surface - placemat ?neighbour - dish)
    :precondition (and
      (holding ?top)
      (on-top ?neighbour ?surface)
    )
    :effect (and
      (clear ?top)
      (hand-empty)
      (left-of ?neighbour ?top)
      (on-top ?top ?surface)
      (right-of ?top ?neighbour)
      (not (holding ?top))
      (increase (total-cost) 143)
    )
  )

  ; Put the dish ?top on the placemat ?surface.
  (:action put-dish-on-placemat
    :parameters (?top - dish ?surface - placemat)
    :precondition (and
      (holding ?top)
    )
    :effect (and
      (clear ?top)
      (hand-empty)
      (on-top ?top ?surface)
      (not (holding ?top))
      (increase (total-cost) 171)
    )
  )

  ; Put the block ?block on the table.
  (:action put-down
    :parameters (?block - block)
    :precondition (and
      (holding ?block)
    )
    :effect (and
      (clear ?block)
      (hand-empty)
      (on-table ?block)
      (not (holding ?block))
      (increase (total-cost) 171)
    )
  )

  ; Put the utensil ?top into the container ?container.
  (:action put-utensil-in-container
    :parameters (?top - utensil ?container - container)
    :precondition (and
      (holding ?top)
      (clear ?container)
      (open ?container)
      (not (contained ?container))
    )
    :effect (and
      (clear ?top)
      (contained ?top)
      (hand-empty)
      (inside ?top ?container)
      (not (holding ?top))
      (increase (total-cost) 171)
    )
  )

  ; Put the block ?top on the block ?below.
  (:action stack
    :parameters (?top - block ?below - block)
    :precondition (and
      (holding ?top)
      (clear ?below)
      (not (contained ?below))
    )
    :effect (and
      (clear ?top)
      (hand-empty)
      (on-top ?top ?below)
      (not (clear ?below))
      (not (holding ?top))
      (increase (total-cost) 171)
    )
  )

  ; Push the container ?container, so that ?container is not open.
  (:action push-container-to-not-open
    :parameters (?container - container)
    :precondition (and
      (hand-empty)
      (clear ?container)
      (open ?container)
      (not (contained ?container))
    )
    :effect (and
      (not (open ?container))
      (increase (total-cost) 201)
    )
  )

  ; Push the container ?container, so that ?container is open.
  (:action push-container-to-open
    :parameters (?container - container)
    :precondition (and
      (hand-empty)
      (clear ?container)
      (not (contained ?container))
      (not (open ?container))
    )
    :effect (and
      (open ?container)
      (increase (total-cost) 201)
    )
  )
)
