; Learned by demo2plan. Of an activity's variants, the one that was shown most often costs least.
; You may edit this file: `plan` and `run` use it as it stands, and relearning keeps your edits.
(define (domain demonstrated)
  (:requirements :strips :typing :negative-preconditions :equality :action-costs)
  (:types
    hand support - object
    block surface container - support
    apple - fruit
    fruit brick - block
  )
  (:constants table - support)
  (:predicates
    (hand-idle ?hand - hand)                     ; ?hand is at rest
    (hand-open ?hand - hand)                     ; ?hand is open
    (hand-move ?hand - hand)                     ; ?hand has been travelling
    (acted-on ?hand - hand ?target - support)    ; ?hand has gone to ?target
    (graspable ?hand - hand ?block - block)      ; ?hand is open around ?block
    (in-hand ?hand - hand ?block - block)        ; ?hand holds ?block
    (clear ?block - support)                     ; nothing is on ?block
    (resting ?block - support)                   ; ?block stands on something
    (on-top ?above - block ?below - support)     ; ?above is on ?below
    (in-touch ?one - support ?other - support)   ; ?one touches ?other
    (inside ?thing - support ?container - container) ; ?thing is in ?container
    (contained ?thing - support)                 ; ?thing is in a container
    (narrower ?x1 - support ?x2 - support)       ; a fact of yours
  )
  (:functions (total-cost) - number)

  ; Seen once: fruit at 1.1 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action reach-apple  ; skill: reach
    :parameters (?hand - hand ?block - apple)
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
      (increase (total-cost) 51)
    )
  )

  ; Seen once: stack at 1.0 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action reach-brick  ; skill: reach
    :parameters (?hand - hand ?block - brick)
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
      (increase (total-cost) 51)
    )
  )

  ; Seen once: fruit at 2.9 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action take-it-apple  ; skill: take
    :parameters (?hand - hand ?block - apple)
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
      (increase (total-cost) 51)
    )
  )

  ; Seen once: stack at 1.8 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action take-brick  ; skill: take
    :parameters (?hand - hand ?block - brick)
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
      (increase (total-cost) 51)
    )
  )

  ; Seen once: fruit at 3.8 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action put-apple-from-table  ; skill: put
    :parameters (?hand - hand ?block - apple)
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
      (increase (total-cost) 51)
    )
  )

  ; Seen once: stack at 2.6 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action put-brick-from-table  ; skill: put
    :parameters (?hand - hand ?block - brick)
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
      (increase (total-cost) 51)
    )
  )

  ; Seen once: fruit at 4.7 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action stack-apple-in-container  ; skill: stack
    :parameters (?hand - hand ?top - apple ?container - container)
    :precondition (and
      (hand-move ?hand)
      (in-hand ?hand ?top)
      (clear ?container)
      (clear ?top)
      (resting ?container)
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
      (increase (total-cost) 51)
    )
  )

  ; Seen once: stack at 3.4 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action stack-brick-on-block-if-narrower  ; skill: stack
    :parameters (?hand - hand ?top - brick ?below - block)
    :precondition (and
      (hand-move ?hand)
      (in-hand ?hand ?top)
      (clear ?below)
      (clear ?top)
      (resting ?below)
      (narrower ?top ?below)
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
      (increase (total-cost) 51)
    )
  )

  ; Seen once: fruit at 6.0 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action idle-motion-apple-off-container  ; skill: idle-motion
    :parameters (?hand - hand ?top - apple ?container - container)
    :precondition (and
      (hand-move ?hand)
      (acted-on ?hand ?container)
      (in-hand ?hand ?top)
      (clear ?container)
      (clear ?top)
      (resting ?container)
      (resting ?top)
      (contained ?top)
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
      (increase (total-cost) 51)
    )
  )

  ; Seen once: stack at 4.9 s.
  ; It requires all that held then. Another demonstration may show that less will do.
  (:action idle-motion-brick-off-block-if-narrower  ; skill: idle-motion
    :parameters (?hand - hand ?top - brick ?below - block)
    :precondition (and
      (hand-move ?hand)
      (acted-on ?hand ?below)
      (in-hand ?hand ?top)
      (clear ?top)
      (resting ?below)
      (resting ?top)
      (narrower ?top ?below)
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
      (increase (total-cost) 51)
    )
  )
)
