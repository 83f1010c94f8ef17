; Learned by demo2plan. Operators are named after the hand's activities. A move is `reach`, `take`
; (grasp), `put` (lift and carry), `stack` (set down) and `idle-motion` (let go and draw back).
; A cost says how rarely a variant of an activity was shown, and is no time or distance. It is 1 +
; 99 * (1 - times seen / times the activity was seen), rounded. A rarer variant that would tie
; costs one more, as does one that gives a position. So the cheapest plan keeps closest to what
; was usually shown, though it may not have the fewest moves.
; You may edit this file: `plan` and `run` use it as it stands, and relearning keeps your edits.
; Rule: A block of no type goes only onto another block or onto the table: 2 placements in sample,
; no exception.
; Rule: A piece of cutlery goes only onto a placemat: 2 placements in laying, no exception.
; Rule: A piece of cutlery can be set left of a dish or right of a dish: 2 placements in laying.
; Rule: A dish goes only onto a placemat: 1 placement in laying.
; Rule: A utensil goes only into a container: 1 placement in drawer.
; Rule: To put a utensil in a container, the container must be open: 1 placement in drawer.
; Operators for the type block apply only to a block of no type, or of one never shown.
; Moving an object ends each position that it has a part in, and a side has room for one thing.
; STRIPS can say so only of named objects, so `plan` and `export` add it to their task's copy.
(define (domain demonstrated)
  (:requirements :strips :typing :negative-preconditions :equality :action-costs)
  (:types
    hand support - object
    block cutlery dish tool - any-block
    surface container any-block - support
    placemat - surface
    utensil - tool
  )
  (:constants table - support)
  (:predicates
    (hand-idle ?hand - hand)                     ; ?hand is at rest
    (hand-open ?hand - hand)                     ; ?hand is open
    (hand-move ?hand - hand)                     ; ?hand has been travelling
    (acted-on ?hand - hand ?target - support)    ; ?hand has gone to ?target
    (graspable ?hand - hand ?block - support)    ; ?hand is open around ?block
    (in-hand ?hand - hand ?block - support)      ; ?hand holds ?block
    (clear ?block - support)                     ; nothing is on ?block
    (resting ?block - support)                   ; ?block stands on something
    (on-top ?above - support ?below - support)   ; ?above is on ?below
    (in-touch ?one - support ?other - support)   ; ?one touches ?other
    (pressing ?hand - hand ?thing - support)     ; ?hand presses on ?thing
    (inside ?thing - support ?container - container) ; ?thing is in ?container
    (contained ?thing - support)                 ; ?thing is in a container
    (left-of ?thing - support ?neighbour - support) ; ?thing is left of ?neighbour
    (right-of ?thing - support ?neighbour - support) ; ?thing is right of ?neighbour
    (open ?thing - support)                      ; ?thing is open
  )
  (:functions (total-cost) - number)

  ; Seen 2 times: sample at 1.1, 5.2 s.
  (:action reach  ; skill: reach
    :parameters (?hand - hand ?block - block)
    :precondition (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (clear ?block)
      (resting ?block)
      (not (hand-move ?hand))
      (not (contained ?block))
    )
    :effect (and
      (hand-move ?hand)
      (acted-on ?hand ?block)
      (graspable ?hand ?block)
      (not (hand-idle ?hand))
      (increase (total-cost) 75)
    )
  )

  ; Seen 2 times: drawer at 1.4, 13.4 s.
  (:action reach-container  ; skill: reach
    :parameters (?hand - hand ?container - container)
    :precondition (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (clear ?container)
      (resting ?container)
      (not (hand-move ?hand))
      (not (contained ?container))
    )
    :effect (and
      (hand-move ?hand)
      (acted-on ?hand ?container)
      (graspable ?hand ?container)
      (not (hand-idle ?hand))
      (increase (total-cost) 75)
    )
  )

  ; Seen 2 times: laying at 7.7, 13.8 s.
  (:action reach-cutlery  ; skill: reach
    :parameters (?hand - hand ?block - cutlery)
    :precondition (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (clear ?block)
      (resting ?block)
      (not (hand-move ?hand))
      (not (contained ?block))
    )
    :effect (and
      (hand-move ?hand)
      (acted-on ?hand ?block)
      (graspable ?hand ?block)
      (not (hand-idle ?hand))
      (increase (total-cost) 75)
    )
  )

  ; Seen once: laying at 1.1 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action reach-dish  ; skill: reach
    :parameters (?hand - hand ?block - dish)
    :precondition (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (clear ?block)
      (resting ?block)
      (not (hand-move ?hand))
      (not (contained ?block))
    )
    :effect (and
      (hand-move ?hand)
      (acted-on ?hand ?block)
      (graspable ?hand ?block)
      (not (hand-idle ?hand))
      (increase (total-cost) 88)
    )
  )

  ; Seen once: drawer at 7.0 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action reach-utensil  ; skill: reach
    :parameters (?hand - hand ?block - utensil)
    :precondition (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (clear ?block)
      (resting ?block)
      (not (hand-move ?hand))
      (not (contained ?block))
    )
    :effect (and
      (hand-move ?hand)
      (acted-on ?hand ?block)
      (graspable ?hand ?block)
      (not (hand-idle ?hand))
      (increase (total-cost) 88)
    )
  )

  ; Seen 2 times: sample at 1.7, 6.0 s.
  (:action take  ; skill: take
    :parameters (?hand - hand ?block - block)
    :precondition (and
      (hand-open ?hand)
      (hand-move ?hand)
      (acted-on ?hand ?block)
      (graspable ?hand ?block)
      (clear ?block)
      (resting ?block)
      (not (hand-idle ?hand))
      (not (contained ?block))
    )
    :effect (and
      (in-hand ?hand ?block)
      (not (hand-open ?hand))
      (not (hand-move ?hand))
      (not (acted-on ?hand ?block))
      (not (graspable ?hand ?block))
      (increase (total-cost) 67)
    )
  )

  ; Seen 2 times: laying at 8.9, 14.6 s.
  (:action take-cutlery  ; skill: take
    :parameters (?hand - hand ?block - cutlery)
    :precondition (and
      (hand-open ?hand)
      (hand-move ?hand)
      (acted-on ?hand ?block)
      (graspable ?hand ?block)
      (clear ?block)
      (resting ?block)
      (not (hand-idle ?hand))
      (not (contained ?block))
    )
    :effect (and
      (in-hand ?hand ?block)
      (not (hand-open ?hand))
      (not (hand-move ?hand))
      (not (acted-on ?hand ?block))
      (not (graspable ?hand ?block))
      (increase (total-cost) 67)
    )
  )

  ; Seen once: laying at 2.9 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action take-dish  ; skill: take
    :parameters (?hand - hand ?block - dish)
    :precondition (and
      (hand-open ?hand)
      (hand-move ?hand)
      (acted-on ?hand ?block)
      (graspable ?hand ?block)
      (clear ?block)
      (resting ?block)
      (not (hand-idle ?hand))
      (not (contained ?block))
    )
    :effect (and
      (in-hand ?hand ?block)
      (not (hand-open ?hand))
      (not (hand-move ?hand))
      (not (acted-on ?hand ?block))
      (not (graspable ?hand ?block))
      (increase (total-cost) 83)
    )
  )

  ; Seen once: drawer at 8.6 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action take-utensil  ; skill: take
    :parameters (?hand - hand ?block - utensil)
    :precondition (and
      (hand-open ?hand)
      (hand-move ?hand)
      (acted-on ?hand ?block)
      (graspable ?hand ?block)
      (clear ?block)
      (resting ?block)
      (not (hand-idle ?hand))
      (not (contained ?block))
    )
    :effect (and
      (in-hand ?hand ?block)
      (not (hand-open ?hand))
      (not (hand-move ?hand))
      (not (acted-on ?hand ?block))
      (not (graspable ?hand ?block))
      (increase (total-cost) 83)
    )
  )

  ; Seen 2 times: laying at 9.5, 15.2 s.
  (:action put-cutlery-from-table  ; skill: put
    :parameters (?hand - hand ?block - cutlery)
    :precondition (and
      (in-hand ?hand ?block)
      (clear ?block)
      (resting ?block)
      (on-top ?block table)
      (in-touch ?block table)
      (in-touch table ?block)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (hand-move ?hand))
      (not (contained ?block))
    )
    :effect (and
      (hand-move ?hand)
      (not (resting ?block))
      (not (on-top ?block table))
      (not (in-touch ?block table))
      (not (in-touch table ?block))
      (increase (total-cost) 67)
    )
  )

  ; Seen once: laying at 3.6 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action put-dish-from-table  ; skill: put
    :parameters (?hand - hand ?block - dish)
    :precondition (and
      (in-hand ?hand ?block)
      (clear ?block)
      (resting ?block)
      (on-top ?block table)
      (in-touch ?block table)
      (in-touch table ?block)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (hand-move ?hand))
      (not (contained ?block))
    )
    :effect (and
      (hand-move ?hand)
      (not (resting ?block))
      (not (on-top ?block table))
      (not (in-touch ?block table))
      (not (in-touch table ?block))
      (increase (total-cost) 83)
    )
  )

  ; Seen once: sample at 6.4 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action put-from-block-mine  ; skill: put
    :parameters (?hand - hand ?top - block ?below - block)
    :precondition (and
      (in-hand ?hand ?top)
      (clear ?top)
      (resting ?below)
      (resting ?top)
      (on-top ?top ?below)
      (in-touch ?below ?top)
      (in-touch ?top ?below)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (hand-move ?hand))
      (not (clear ?below))
      (not (contained ?below))
      (not (contained ?top))
      (not (= ?top ?below))
    )
    :effect (and
      (hand-move ?hand)
      (clear ?below)
      (not (resting ?top))
      (not (on-top ?top ?below))
      (not (in-touch ?below ?top))
      (not (in-touch ?top ?below))
      (increase (total-cost) 83)
    )
  )

  ; Seen once: sample at 2.1 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action put-from-table  ; skill: put
    :parameters (?hand - hand ?block - block)
    :precondition (and
      (in-hand ?hand ?block)
      (clear ?block)
      (resting ?block)
      (on-top ?block table)
      (in-touch ?block table)
      (in-touch table ?block)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (hand-move ?hand))
      (not (contained ?block))
    )
    :effect (and
      (hand-move ?hand)
      (not (resting ?block))
      (not (on-top ?block table))
      (not (in-touch ?block table))
      (not (in-touch table ?block))
      (increase (total-cost) 83)
    )
  )

  ; Seen once: drawer at 9.5 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action put-utensil-from-table  ; skill: put
    :parameters (?hand - hand ?block - utensil)
    :precondition (and
      (in-hand ?hand ?block)
      (clear ?block)
      (resting ?block)
      (on-top ?block table)
      (in-touch ?block table)
      (in-touch table ?block)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (hand-move ?hand))
      (not (contained ?block))
    )
    :effect (and
      (hand-move ?hand)
      (not (resting ?block))
      (not (on-top ?block table))
      (not (in-touch ?block table))
      (not (in-touch table ?block))
      (increase (total-cost) 83)
    )
  )

  ; Seen 2 times: laying at 10.1, 15.7 s.
  (:action stack-cutlery-on-placemat  ; skill: stack
    :parameters (?hand - hand ?top - cutlery ?surface - placemat)
    :precondition (and
      (hand-move ?hand)
      (in-hand ?hand ?top)
      (clear ?top)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (resting ?top))
      (not (contained ?top))
    )
    :effect (and
      (acted-on ?hand ?surface)
      (resting ?top)
      (on-top ?top ?surface)
      (in-touch ?surface ?top)
      (in-touch ?top ?surface)
      (increase (total-cost) 67)
    )
  )

  ; Seen once: laying at 10.1 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action stack-cutlery-on-placemat-left-of-dish  ; skill: stack
    :parameters (?hand - hand ?top - cutlery ?surface - placemat ?neighbour - dish)
    :precondition (and
      (hand-move ?hand)
      (in-hand ?hand ?top)
      (clear ?top)
      (on-top ?neighbour ?surface)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (resting ?top))
      (not (contained ?top))
    )
    :effect (and
      (acted-on ?hand ?surface)
      (resting ?top)
      (on-top ?top ?surface)
      (in-touch ?surface ?top)
      (in-touch ?top ?surface)
      (left-of ?top ?neighbour)
      (right-of ?neighbour ?top)
      (increase (total-cost) 68)
    )
  )

  ; Seen once: laying at 15.7 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action stack-cutlery-on-placemat-right-of-dish  ; skill: stack
    :parameters (?hand - hand ?top - cutlery ?surface - placemat ?neighbour - dish)
    :precondition (and
      (hand-move ?hand)
      (in-hand ?hand ?top)
      (clear ?top)
      (on-top ?neighbour ?surface)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (resting ?top))
      (not (contained ?top))
    )
    :effect (and
      (acted-on ?hand ?surface)
      (resting ?top)
      (on-top ?top ?surface)
      (in-touch ?surface ?top)
      (in-touch ?top ?surface)
      (left-of ?neighbour ?top)
      (right-of ?top ?neighbour)
      (increase (total-cost) 68)
    )
  )

  ; Seen once: laying at 4.4 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action stack-dish-on-placemat  ; skill: stack
    :parameters (?hand - hand ?top - dish ?surface - placemat)
    :precondition (and
      (hand-move ?hand)
      (in-hand ?hand ?top)
      (clear ?top)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (resting ?top))
      (not (contained ?top))
    )
    :effect (and
      (acted-on ?hand ?surface)
      (resting ?top)
      (on-top ?top ?surface)
      (in-touch ?surface ?top)
      (in-touch ?top ?surface)
      (increase (total-cost) 83)
    )
  )

  ; Seen once: sample at 2.6 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action stack-on-block  ; skill: stack
    :parameters (?hand - hand ?top - block ?below - block)
    :precondition (and
      (hand-move ?hand)
      (in-hand ?hand ?top)
      (clear ?below)
      (clear ?top)
      (resting ?below)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (resting ?top))
      (not (contained ?below))
      (not (contained ?top))
      (not (= ?top ?below))
    )
    :effect (and
      (acted-on ?hand ?below)
      (resting ?top)
      (on-top ?top ?below)
      (in-touch ?below ?top)
      (in-touch ?top ?below)
      (not (clear ?below))
      (increase (total-cost) 83)
    )
  )

  ; Seen once: sample at 6.8 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action stack-on-table  ; skill: stack
    :parameters (?hand - hand ?block - block)
    :precondition (and
      (hand-move ?hand)
      (in-hand ?hand ?block)
      (clear ?block)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (resting ?block))
      (not (contained ?block))
    )
    :effect (and
      (acted-on ?hand table)
      (resting ?block)
      (on-top ?block table)
      (in-touch ?block table)
      (in-touch table ?block)
      (increase (total-cost) 83)
    )
  )

  ; Seen once: drawer at 10.9 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action stack-utensil-in-container  ; skill: stack
    :parameters (?hand - hand ?top - utensil ?container - container)
    :precondition (and
      (hand-move ?hand)
      (in-hand ?hand ?top)
      (clear ?container)
      (clear ?top)
      (resting ?container)
      (open ?container)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (resting ?top))
      (not (contained ?container))
      (not (contained ?top))
    )
    :effect (and
      (acted-on ?hand ?container)
      (resting ?top)
      (inside ?top ?container)
      (contained ?top)
      (increase (total-cost) 83)
    )
  )

  ; Seen once: drawer at 13.9 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action push-container-to-not-open  ; skill: push
    :parameters (?hand - hand ?container - container)
    :precondition (and
      (hand-open ?hand)
      (hand-move ?hand)
      (acted-on ?hand ?container)
      (graspable ?hand ?container)
      (clear ?container)
      (resting ?container)
      (open ?container)
      (not (hand-idle ?hand))
      (not (contained ?container))
    )
    :effect (and
      (pressing ?hand ?container)
      (not (graspable ?hand ?container))
      (not (open ?container))
      (increase (total-cost) 51)
    )
  )

  ; Seen once: drawer at 3.7 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action push-container-to-open  ; skill: push
    :parameters (?hand - hand ?container - container)
    :precondition (and
      (hand-open ?hand)
      (hand-move ?hand)
      (acted-on ?hand ?container)
      (graspable ?hand ?container)
      (clear ?container)
      (resting ?container)
      (not (hand-idle ?hand))
      (not (contained ?container))
      (not (open ?container))
    )
    :effect (and
      (pressing ?hand ?container)
      (open ?container)
      (not (graspable ?hand ?container))
      (increase (total-cost) 51)
    )
  )

  ; Seen 2 times: drawer at 5.6, 15.7 s.
  (:action idle-motion-container  ; skill: idle-motion
    :parameters (?hand - hand ?container - container)
    :precondition (and
      (hand-open ?hand)
      (hand-move ?hand)
      (acted-on ?hand ?container)
      (clear ?container)
      (resting ?container)
      (pressing ?hand ?container)
      (not (hand-idle ?hand))
      (not (contained ?container))
    )
    :effect (and
      (hand-idle ?hand)
      (not (hand-move ?hand))
      (not (acted-on ?hand ?container))
      (not (pressing ?hand ?container))
      (increase (total-cost) 75)
    )
  )

  ; Seen 2 times: laying at 11.2, 16.8 s.
  (:action idle-motion-cutlery-off-placemat  ; skill: idle-motion
    :parameters (?hand - hand ?top - cutlery ?surface - placemat)
    :precondition (and
      (hand-move ?hand)
      (acted-on ?hand ?surface)
      (in-hand ?hand ?top)
      (clear ?top)
      (resting ?top)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (contained ?top))
    )
    :effect (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (not (hand-move ?hand))
      (not (acted-on ?hand ?surface))
      (not (in-hand ?hand ?top))
      (increase (total-cost) 75)
    )
  )

  ; Seen once: laying at 5.5 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action idle-motion-dish-off-placemat  ; skill: idle-motion
    :parameters (?hand - hand ?top - dish ?surface - placemat)
    :precondition (and
      (hand-move ?hand)
      (acted-on ?hand ?surface)
      (in-hand ?hand ?top)
      (clear ?top)
      (resting ?top)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (contained ?top))
    )
    :effect (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (not (hand-move ?hand))
      (not (acted-on ?hand ?surface))
      (not (in-hand ?hand ?top))
      (increase (total-cost) 88)
    )
  )

  ; Seen once: sample at 3.8 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action idle-motion-off-block  ; skill: idle-motion
    :parameters (?hand - hand ?top - block ?below - block)
    :precondition (and
      (hand-move ?hand)
      (acted-on ?hand ?below)
      (in-hand ?hand ?top)
      (clear ?top)
      (resting ?below)
      (resting ?top)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (clear ?below))
      (not (contained ?below))
      (not (contained ?top))
      (not (= ?top ?below))
    )
    :effect (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (not (hand-move ?hand))
      (not (acted-on ?hand ?below))
      (not (in-hand ?hand ?top))
      (increase (total-cost) 88)
    )
  )

  ; Seen once: sample at 7.6 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action idle-motion-off-table  ; skill: idle-motion
    :parameters (?hand - hand ?block - block)
    :precondition (and
      (hand-move ?hand)
      (acted-on ?hand table)
      (in-hand ?hand ?block)
      (clear ?block)
      (resting ?block)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (contained ?block))
    )
    :effect (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (not (hand-move ?hand))
      (not (acted-on ?hand table))
      (not (in-hand ?hand ?block))
      (increase (total-cost) 88)
    )
  )

  ; Seen once: drawer at 12.1 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action idle-motion-utensil-off-container  ; skill: idle-motion
    :parameters (?hand - hand ?top - utensil ?container - container)
    :precondition (and
      (hand-move ?hand)
      (acted-on ?hand ?container)
      (in-hand ?hand ?top)
      (clear ?container)
      (clear ?top)
      (resting ?container)
      (resting ?top)
      (not (hand-idle ?hand))
      (not (hand-open ?hand))
      (not (contained ?container))
    )
    :effect (and
      (hand-idle ?hand)
      (hand-open ?hand)
      (not (hand-move ?hand))
      (not (acted-on ?hand ?container))
      (not (in-hand ?hand ?top))
      (increase (total-cost) 88)
    )
  )
)
