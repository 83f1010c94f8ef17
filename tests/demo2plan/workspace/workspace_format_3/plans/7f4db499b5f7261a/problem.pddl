(define (problem rearrange)
  (:domain demonstrated)
  (:objects
    gripper - hand
    red navy - block
  )
  (:init
    (clear navy)
    (clear red)
    (hand-idle gripper)
    (hand-open gripper)
    (in-touch navy table)
    (in-touch red table)
    (in-touch table navy)
    (in-touch table red)
    (on-top navy table)
    (on-top red table)
    (resting navy)
    (resting red)
    (= (total-cost) 0)
  )
  (:goal (and
    (on-top red navy)
    (hand-idle gripper)
    (hand-open gripper)
  ))
  (:metric minimize (total-cost))
)
